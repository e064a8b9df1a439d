#include "reports/versions.h"

#include "codegen/compiler.h"

#include <string.h>

#define RESULT(results, i) ((const Result *)(results)->pdata[i])

GPtrArray *versions_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
}

void versions_add(GPtrArray *results, const char *version, FailureKind kind, const char *message)
{
    Result result = {g_strdup(version), kind, g_strdup(message)};
    guint at = 0;
    while (at < results->len && strverscmp(RESULT(results, at)->llvm, result.llvm) < 0) {
        at++;
    }
    if (at < results->len && g_str_equal(RESULT(results, at)->llvm, result.llvm)) {
        g_ptr_array_remove_index(results, at);
    }
    g_ptr_array_insert(results, (gint)at, g_memdup2(&result, sizeof result));
}

const Result *versions_fix(const GPtrArray *results)
{
    const Result *fix = NULL;
    for (guint i = results->len; i-- > 0;) {
        if (kind_is_failure(RESULT(results, i)->kind)) {
            return fix;
        }
        fix = RESULT(results, i)->kind == KIND_OK ? RESULT(results, i) : fix;
    }
    return NULL;
}

/* The label, unless another result shares it. */
static char *name_of(const GPtrArray *results, const Result *result)
{
    g_autofree char *label = compiler_label_of(result->llvm);
    for (guint i = 0; i < results->len; i++) {
        g_autofree char *other = compiler_label_of(RESULT(results, i)->llvm);
        if (RESULT(results, i) != result && g_str_equal(label, other)) {
            return g_strdup(result->llvm);
        }
    }
    return g_steal_pointer(&label);
}

/* Empties `group`. */
static void append_clause(GString *text, const char *verb, GPtrArray *group, const GPtrArray *results)
{
    if (group->len) {
        g_string_append_printf(text, "%s%s ", text->len ? ", " : "", verb);
    }
    for (guint i = 0; i < group->len; i++) {
        g_autofree char *name = name_of(results, group->pdata[i]);
        g_string_append_printf(text, "%s%s", i == 0 ? "" : i + 1 < group->len ? ", " : " and ", name);
    }
    g_ptr_array_set_size(group, 0);
}

static const char *verb_for(FailureKind kind, const GPtrArray *results)
{
    bool is_of_values = false;
    for (guint i = 0; i < results->len; i++) {
        is_of_values |= RESULT(results, i)->kind == KIND_WRONG_CODE;
    }
    return kind == KIND_WRONG_CODE ? "wrong on"
           : kind != KIND_OK       ? "fails on"
           : is_of_values          ? "right on"
                                   : "compiles on";
}

static void append_run(GString *text, GPtrArray *run, const GPtrArray *results)
{
    if (run->len && RESULT(run, 0) == versions_fix(results)) {
        g_ptr_array_set_size(run, 1);
        append_clause(text, "fixed in", run, results);
    } else if (run->len) {
        append_clause(text, verb_for(RESULT(run, 0)->kind, results), run, results);
    }
}

char *versions_sentence(const GPtrArray *results)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) run = g_ptr_array_new();
    g_autoptr(GPtrArray) unable = g_ptr_array_new();
    for (guint i = 0; i < results->len; i++) {
        FailureKind kind = RESULT(results, i)->kind;
        if (kind != KIND_INVALID && run->len &&
            !g_str_equal(verb_for(kind, results), verb_for(RESULT(run, 0)->kind, results))) {
            append_run(text, run, results);
        }
        g_ptr_array_add(kind == KIND_INVALID ? unable : run, results->pdata[i]);
    }
    append_run(text, run, results);
    if (finding_is_regression(&(Finding){.results = (GPtrArray *)results})) {
        g_string_append(text, " (a regression)");
    }
    append_clause(text, "cannot be tried on", unable, results);
    return g_string_free(text, FALSE);
}

json_t *versions_json(const GPtrArray *results)
{
    json_t *versions = json_object();
    for (guint i = 0; i < results->len; i++) {
        json_object_set_new(versions, RESULT(results, i)->llvm,
                            json_string(kind_name(RESULT(results, i)->kind)));
    }
    return versions;
}
