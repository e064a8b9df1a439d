#include "values/pieces.h"

#include "base/text.h"

enum {
    MAX_WIDTH = 48,
    MAX_MODULE_BYTES = 100000,
    BYTES_PER_MS = 30, /* several times slower than the slowest back end */
};

static Outcome *compile(const Request *request, Candidate *const *candidates, guint count, bool with_wrappers)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        excerpt_append(candidates[i]->excerpt, text, declared);
        g_string_append(text, with_wrappers ? candidates[i]->wrapper_text : "");
    }
    Request own = *request;
    if (count > 1) {
        own.limits.function_timeout_ms = own.limits.timeout_ms;
        own.limits.timeout_ms += text->len / BYTES_PER_MS;
    }
    g_autoptr(GBytes) module = g_bytes_new_static(text->str, text->len);
    return request_compile(&own, module);
}

static void blame(Candidate *candidate, const Outcome *outcome)
{
    if (outcome->kind == KIND_INVALID) {
        g_autofree char *message = excerpt_restore_names(candidate->excerpt, outcome->message);
        candidate->skipped = text_intern(message);
        return;
    }
    Outcome *failure = candidate->failure = outcome_copy(outcome);
    char **texts[] = {&failure->function, &failure->message, &failure->log};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *before = *texts[i];
        *texts[i] = excerpt_restore_names(candidate->excerpt, before);
    }
}

/* The outcome names this candidate, or it was alone. */
static void settle(const Request *request, Candidate *candidate, const Outcome *outcome)
{
    bool names_function = excerpt_serial_of(outcome->function) == candidate->serial &&
                          !g_str_equal(outcome->function, candidate->routine);
    if (!*candidate->wrapper_text || names_function) {
        blame(candidate, outcome);
        return;
    }
    g_autoptr(Outcome) bare = compile(request, &candidate, 1, false);
    if (bare->kind == KIND_OK) {
        candidate->skipped = "a call of it does not compile";
    } else {
        blame(candidate, bare);
    }
}

static void compile_range(const Request *request, Candidate *const *candidates, guint count,
                          GPtrArray *pieces)
{
    if (!count) {
        return;
    }
    g_autoptr(Outcome) outcome = compile(request, candidates, count, true);
    if (outcome->kind == KIND_OK && outcome->output) {
        const char *line = g_strrstr(outcome->log, "BISECT: running pass");
        g_autofree char *pass = line ? text_capture(line, "\\A[^)]*\\) (.*) on ") : NULL;
        for (guint i = 0; i < count; i++) {
            candidates[i]->last_pass = text_intern(pass);
            candidates[i]->piece = pieces->len;
        }
        g_ptr_array_add(pieces, g_bytes_ref(outcome->output));
        return;
    }
    guint suspect = 0;
    while (count > 1 && suspect < count &&
           candidates[suspect]->serial != excerpt_serial_of(outcome->function)) {
        suspect++;
    }
    bool is_named = suspect < count;
    if (is_named) {
        settle(request, candidates[suspect], outcome);
    }
    guint before = is_named ? suspect : count / 2;
    compile_range(request, candidates, before, pieces);
    compile_range(request, candidates + before + is_named, count - before - is_named, pieces);
}

GPtrArray *pieces_compile(const Request *request, const GPtrArray *candidates)
{
    GPtrArray *pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    Candidate *pending[MAX_WIDTH];
    guint count = 0;
    size_t size = 0;
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        if (!candidate->skipped) {
            pending[count++] = candidate;
            size += candidate->excerpt->text->len + strlen(candidate->wrapper_text);
        }
        if (count == MAX_WIDTH || size > MAX_MODULE_BYTES || i + 1 == candidates->len) {
            compile_range(request, pending, count, pieces);
            count = size = 0;
        }
    }
    return pieces;
}
