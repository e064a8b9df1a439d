#include "triage/batch.h"

#include "generator/syntax.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WIDTH = 64,
    MAX_MODULE_BYTES = 60000,
    BYTES_PER_MS = 30, /* several times slower than the slowest back end */
};

typedef struct {
    GString *text;
    guint width;    /* how many programs it holds */
    GArray *owners; /* for each function, its program's position in the module */
} Merged;

static void merged_clear(Merged *merged)
{
    g_string_free(merged->text, TRUE);
    g_array_unref(merged->owners);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merged, merged_clear)

/* Its functions get new names, so nothing else may mention them. */
static bool fits_with(const Program *program, const Program *shared)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        const Entity *namesake = scope_find(shared->scope, entity->name);
        if ((namesake && !g_str_equal(namesake->text, entity->text)) || entity->kind == ENTITY_OTHER ||
            entity->kind == ENTITY_METADATA ||
            (entity->kind == ENTITY_GLOBAL && strchr(entity->text + 1, '@'))) {
            return false;
        }
    }
    return true;
}

static void append_program(Merged *merged, const Program *program, Program *shared)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint f = 0; f < program->functions->len; f++) {
        const Function *function = PROGRAM_FUNCTION(program, f);
        g_hash_table_insert(names, (gpointer)function->name, g_strdup_printf("@case%u_%u", merged->width, f));
        function_print(function, text);
        g_array_append_val(merged->owners, merged->width);
    }
    g_autofree char *renamed = syntax_rename(text->str, names);
    g_string_append(merged->text, renamed ? renamed : "");
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (!scope_find(shared->scope, entity->name)) {
            program_add_entity(shared, entity);
        }
    }
    merged->width++;
}

static Merged merge(const GPtrArray *programs, const guint *indices, guint count)
{
    Merged merged = {g_string_new(NULL), 0, g_array_new(FALSE, FALSE, sizeof(guint))};
    g_autoptr(Program) shared = program_new();
    while (count > 1 && merged.width < count && merged.text->len < MAX_MODULE_BYTES &&
           fits_with(programs->pdata[indices[merged.width]], shared)) {
        append_program(&merged, programs->pdata[indices[merged.width]], shared);
    }
    bool is_alone = merged.width <= 1;
    g_autofree char *head = program_text(is_alone ? programs->pdata[indices[0]] : shared);
    g_string_prepend(g_string_truncate(merged.text, is_alone ? 0 : merged.text->len), head);
    merged.width = MAX(merged.width, 1);
    return merged;
}

static bool report_successes(const BatchPlan *plan, const Merged *merged, const guint *indices,
                             const Outcome *outcome)
{
    size_t size = 0;
    const CoverageHit *hits =
        plan->flags & COMPILE_COVERAGE ? g_bytes_get_data(outcome->output, &size) : NULL;
    g_autoptr(GPtrArray) features = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < merged->width; i++) {
        g_ptr_array_add(features, g_array_new(FALSE, FALSE, sizeof(guint32)));
    }
    for (size_t i = 0; hits && i < size / sizeof *hits; i++) {
        guint owner = hits[i].function < merged->owners->len
                          ? g_array_index(merged->owners, guint, hits[i].function)
                          : 0;
        g_array_append_val(features->pdata[owner], hits[i].feature);
    }
    for (guint i = 0; i < merged->width; i++) {
        if (!plan->callback(&(BatchResult){indices[i], NULL, features->pdata[i]}, plan->context)) {
            return false;
        }
    }
    return true;
}

/* The position of the program that was being compiled, or the module's width if that is not known. */
static guint find_suspect(const Merged *merged, const Outcome *outcome)
{
    bool is_named = outcome->function && g_str_has_prefix(outcome->function, "@case");
    guint named = is_named ? strtoul(outcome->function + strlen("@case"), NULL, 10) : merged->width;
    return merged->width == 1 ? 0 : MIN(named, merged->width);
}

/* The time limit is for one program. */
static Outcome *compile(const BatchPlan *plan, const Merged *merged)
{
    Limits limits = compiler_limits(plan->compiler);
    unsigned extra_ms = merged->width > 1 ? merged->text->len / BYTES_PER_MS : 0;
    compiler_set_limits(plan->compiler, (Limits){limits.timeout_ms + extra_ms, limits.memory_mb});
    Outcome *outcome = compiler_compile(plan->compiler, plan->target, merged->text->str, plan->flags);
    compiler_set_limits(plan->compiler, limits);
    return outcome;
}

/* Gives the failing function its own name back. */
static void restore_name(Outcome *outcome, const Program *program)
{
    const char *number = outcome->function ? strchr(outcome->function, '_') : NULL;
    guint index = number ? strtoul(number + 1, NULL, 10) : G_MAXUINT;
    if (index >= program->functions->len) {
        return;
    }
    g_autofree char *alias = g_strdup(outcome->function + 1);
    char **texts[] = {&outcome->function, &outcome->message, &outcome->log};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        GString *text = g_string_new(*texts[i]);
        g_string_replace(text, alias, PROGRAM_FUNCTION(program, index)->name + 1, 0);
        g_free(*texts[i]);
        *texts[i] = g_string_free(text, FALSE);
    }
}

/* A crash or a passed limit may be the work of the neighbours, and so may anything in a stateful back end. */
static bool needs_retrial(const BatchPlan *plan, const Outcome *outcome)
{
    return outcome->kind >= KIND_ASSERTION || target_backend(plan->target)->needs_new_machine;
}

/*
 * One pass over `pending`. Programs that stood before a failing one have probably compiled, but not to the
 * end: they are left in `deferred`, to be compiled together later.
 */
static bool run_round(const BatchPlan *plan, const GPtrArray *programs, const GArray *pending, guint width,
                      GArray *deferred)
{
    for (guint done = 0; done < pending->len;) {
        const guint *indices = &g_array_index(pending, guint, done);
        g_auto(Merged) merged =
            merge(programs, indices,
                  MIN(MIN(width, plan->max_width ? plan->max_width : width), pending->len - done));
        g_autoptr(Outcome) outcome = compile(plan, &merged);
        guint suspect = find_suspect(&merged, outcome);
        if (outcome->kind == KIND_OK) {
            if (!report_successes(plan, &merged, indices, outcome)) {
                return false;
            }
            done += merged.width;
            width = MIN(2 * width, MAX_WIDTH);
        } else if (suspect == merged.width) {
            width = merged.width / 2;
        } else {
            bool is_settled = merged.width == 1 || !needs_retrial(plan, outcome);
            if (merged.width > 1) {
                restore_name(outcome, programs->pdata[indices[suspect]]);
            }
            if (is_settled && !plan->callback(&(BatchResult){indices[suspect], outcome}, plan->context)) {
                return false;
            }
            g_array_append_vals(deferred, indices, suspect);
            done += suspect + is_settled;
            /* What follows a failure costs only its parsing, so the module need not shrink much. */
            width = is_settled ? MAX(MIN(merged.width, 4), merged.width / 2) : 1;
        }
    }
    return true;
}

void batch_compile(const BatchPlan *plan, const GPtrArray *programs)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < programs->len; i++) {
        g_array_append_val(pending, i);
    }
    for (guint width = MAX(plan->first_width, 1); pending->len; width = MAX_WIDTH) {
        g_autoptr(GArray) current = pending;
        pending = g_array_new(FALSE, FALSE, sizeof(guint));
        if (!run_round(plan, programs, current, width, pending)) {
            return;
        }
    }
}
