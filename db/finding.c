#include "db/finding.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <string.h>

static const char *const verdict_names[] = {"bug", "gap", "needs-feature", "unsupported", NULL};

static const struct {
    const char *key;
    size_t offset;
} strings[] = {
    {"id", offsetof(Case, id)},
    {"title", offsetof(Case, title)},
    {"llvm", offsetof(Case, llvm)},
    {"oracle", offsetof(Case, oracle)},
    {"site", offsetof(Case, site)},
    {"signature", offsetof(Case, signature)},
    {"message", offsetof(Case, message)},
    {"pass", offsetof(Case, pass)},
    {"log", offsetof(Case, log)},
    {"backtrace", offsetof(Case, backtrace)},
    {"operation", offsetof(Case, operation)},
    {"types", offsetof(Case, types)},
    {"ir", offsetof(Case, ir)},
    {"evidence", offsetof(Case, evidence)},
    {"fallback", offsetof(Case, fallback)},
};

#define STRING(one, i) G_STRUCT_MEMBER(char *, one, strings[i].offset)

const char *verdict_name(Verdict verdict)
{
    return verdict_names[verdict];
}

const char *priority_name(Priority priority)
{
    return (const char *[]){"high", "normal", "low"}[priority];
}

Verdict verdict_from_name(const char *name)
{
    Verdict verdict = VERDICT_BUG;
    while (verdict < VERDICT_NONE && g_strcmp0(name, verdict_names[verdict]) != 0) {
        verdict++;
    }
    return verdict;
}

Case *case_new(void)
{
    Case *one = g_new0(Case, 1);
    one->verdict = VERDICT_NONE;
    return one;
}

void case_free(Case *one)
{
    if (!one) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_free(STRING(one, i));
    }
    g_strfreev(one->needs);
    json_decref(one->witness);
    json_decref(one->trials);
    json_decref(one->stored_flags);
    g_free(one);
}

json_t *case_to_json(const Case *one)
{
    json_t *json = json_pack("{s:o, s:o, s:s, s:i, s:i, s:s?, s:o}", "target", json_text(one->target.name),
                             "llc_args", target_arguments_json(&one->target), "kind", kind_name(one->kind),
                             "size", (int)one->size, "flaky", one->is_flaky, "verdict",
                             verdict_name(one->verdict), "needs", json_from_strv(one->needs));
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        json_object_set_new(json, strings[i].key, json_text(STRING(one, i)));
    }
    json_object_set(json, "witness", one->witness ? one->witness : json_null());
    json_object_set(json, "trials", one->trials ? one->trials : json_null());
    return json;
}

Case *case_from_json(const json_t *json)
{
    Case *one = case_new();
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        STRING(one, i) = g_strdup(json_get_text(json, strings[i].key));
    }
    one->target = target_from_json(json_get_text(json, "target"), json_object_get(json, "llc_args"));
    one->kind = kind_from_name(json_get_text(json, "kind"));
    one->kind = one->kind == KIND_COUNT ? KIND_FATAL : one->kind;
    one->size = json_get_integer(json, "size");
    one->is_flaky = json_get_integer(json, "flaky");
    one->verdict = verdict_from_name(json_get_text(json, "verdict"));
    one->needs = json_to_strv(json_object_get(json, "needs"));
    json_t *witness = json_object_get(json, "witness");
    one->witness = json_is_object(witness) ? json_incref(witness) : NULL;
    json_t *trials = json_object_get(json, "trials");
    one->trials = json_is_object(trials) ? json_incref(trials) : NULL;
    return one;
}

Outcome case_outcome(const Case *one)
{
    return (Outcome){one->kind,
                     .signature = one->signature,
                     .pass = one->pass,
                     .log = one->log,
                     .oracle = one->oracle,
                     .site = one->site ? g_ascii_strtoull(one->site, NULL, 16) : 0};
}

/* A database may be a stranger's, so only what reads back as an input is written. */
static char *input_lines(const json_t *witness)
{
    GString *text = g_string_new(NULL);
    const json_t *inputs = json_object_get(witness, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *input = json_array_get(inputs, i);
        g_autofree char *line =
            g_strconcat("; INPUT ", json_get_text(input, "name"), " = ", json_get_text(input, "type"), " 0x",
                        json_get_text(input, "value"), NULL);
        if (text_matches(line, "^; INPUT " CASE_INPUT_PATTERN "$") && !strchr(line, '\n')) {
            g_string_append_printf(text, "%s\n", line);
        }
    }
    return g_string_free(text, FALSE);
}

char *case_file_text(const Case *one)
{
    g_autofree char *inputs = input_lines(one->witness);
    g_autofree char *flags = target_command_line(&one->target);
    g_autofree char *ir = syntax_defuse(one->ir);
    bool is_named = one->oracle && text_matches(one->oracle, "\\A(?!" ORACLE_COMPILE ")\\w+\\z");
    return g_strconcat("; RUN: llc ", flags, " < %s\n", is_named ? "; ORACLE " : "",
                       is_named ? one->oracle : "", is_named ? "\n" : "", inputs, ir, NULL);
}

void result_free(Result *result)
{
    g_free(result->llvm);
    g_free(result->message);
    g_free(result);
}

Finding *finding_new(void)
{
    Finding *finding = g_new0(Finding, 1);
    finding->cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    finding->results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    return finding;
}

void finding_free(Finding *finding)
{
    if (!finding) {
        return;
    }
    g_free(finding->id);
    g_free(finding->cause);
    g_free(finding->cause_title);
    g_strfreev(finding->reasons);
    g_free(finding->state);
    g_free(finding->note);
    g_free(finding->fixed_in);
    g_free(finding->first_campaign);
    g_ptr_array_unref(finding->cases);
    g_ptr_array_unref(finding->results);
    g_free(finding);
}

const Case *finding_best(const Finding *finding)
{
    return finding->cases->pdata[0];
}

GStrv finding_types(const Finding *finding)
{
    GPtrArray *types = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < finding->cases->len; i++) {
        const Case *one = finding->cases->pdata[i];
        if (*one->types && !g_ptr_array_find_with_equal_func(types, one->types, g_str_equal, NULL)) {
            g_ptr_array_add(types, g_strdup(one->types));
        }
    }
    return (GStrv)g_ptr_array_free(types, FALSE);
}

bool finding_is_regression(const Finding *finding)
{
    bool has_compiled = false;
    bool fails_last = false;
    for (guint i = 0; i < finding->results->len; i++) {
        const Result *result = finding->results->pdata[i];
        has_compiled |= result->kind == KIND_OK;
        fails_last = result->kind == KIND_INVALID ? fails_last : kind_is_failure(result->kind);
    }
    return has_compiled && fails_last;
}

bool finding_is_news(const Finding *finding, gint64 since_us)
{
    return MAX(finding->first_seen_us, finding->returned_us) >= since_us;
}

bool finding_is_alarming(const Finding *finding)
{
    return finding->has_returned ||
           (finding_best(finding)->verdict <= VERDICT_GAP && g_str_equal(finding->state, "new"));
}

const char *finding_likely_fix(const Finding *finding)
{
    const char *failing = "";
    for (guint i = 0; i < finding->cases->len; i++) {
        const Case *one = finding->cases->pdata[i];
        failing = strverscmp(one->llvm, failing) > 0 ? one->llvm : failing;
    }
    const char *compiling = NULL;
    for (guint i = 0; i < finding->results->len; i++) {
        const Result *result = finding->results->pdata[i];
        if (strverscmp(result->llvm, failing) < 0) {
            continue;
        }
        if (kind_is_failure(result->kind)) {
            failing = result->llvm;
            compiling = NULL;
        } else if (result->kind == KIND_OK && !compiling) {
            compiling = result->llvm;
        }
    }
    return compiling ? compiling : failing;
}
