#include "triage/check/check.h"

#include "base/text.h"
#include "db/findings.h"
#include "triage/oracle/oracle.h"
#include "triage/versions/try_case.h"
#include "values/subject.h"

#include <string.h>

static int compare_newest_first(const void *a, const void *b)
{
    return strverscmp(compiler_version(*(Compiler *const *)b), compiler_version(*(Compiler *const *)a));
}

static bool shares_place(const Diagnosis *one, const Diagnosis *other)
{
    for (size_t i = 0; i < json_array_size(one->locations); i++) {
        if (json_equal(json_array_get(one->locations, i), json_array_get(other->locations, 0))) {
            return json_get_integer(json_array_get(other->locations, 0), "line") != 0;
        }
    }
    return false;
}

/* Two LLVMs may word one failure differently, which gives it two ids, or reduce it differently. */
static Diagnosis *find_counterpart(const GPtrArray *known, guint count, const Diagnosis *diagnosis)
{
    const Case *one = diagnosis->one;
    for (guint i = 0; i < count; i++) {
        const Case *other = ((Diagnosis *)known->pdata[i])->one;
        bool is_alike = g_str_equal(one->id, other->id) ||
                        (one->operation && !g_strcmp0(one->operation, other->operation));
        if (g_str_equal(one->types, other->types) ? is_alike
                                                  : (is_alike || !one->operation || !other->operation) &&
                                                        shares_place(known->pdata[i], diagnosis)) {
            return known->pdata[i];
        }
    }
    for (guint i = 0; !one->operation && i < count; i++) {
        if (shares_place(known->pdata[i], diagnosis)) {
            return known->pdata[i];
        }
    }
    return NULL;
}

/* An intrinsic that another of the LLVMs knows is not misspelt, only too new. */
static bool is_too_new(const Diagnosis *diagnosis)
{
    bool is_known_elsewhere = false;
    bool is_known_here = true;
    for (guint i = 0; i < diagnosis->results->len; i++) {
        const Result *result = diagnosis->results->pdata[i];
        is_known_elsewhere |= result->kind != KIND_INVALID;
        is_known_here &= result->kind != KIND_INVALID || !g_str_equal(result->llvm, diagnosis->one->llvm);
    }
    return diagnosis->one->kind == KIND_BAD_OUTPUT && is_known_elsewhere && !is_known_here;
}

static bool store_diagnosis(const CheckPlan *plan, const Diagnosis *diagnosis, GError **error)
{
    bool ok = findings_add_case(plan->store, diagnosis->one, plan->campaign, NULL, error);
    for (guint i = 0; ok && i < diagnosis->results->len; i++) {
        const Result *result = diagnosis->results->pdata[i];
        ok = findings_set_result(plan->store, diagnosis->one->id, result->llvm, result->kind, result->message,
                                 error);
    }
    return ok;
}

/* Moves to `known` those of one LLVM's diagnoses that no newer LLVM had. */
static bool take_in(const CheckPlan *plan, GPtrArray *found, GPtrArray *known, GPtrArray *remarks,
                    GError **error)
{
    for (guint i = 0, newer = known->len; i < found->len; i++) {
        Diagnosis *diagnosis = found->pdata[i];
        const Case *one = diagnosis->one;
        Diagnosis *counterpart = find_counterpart(known, newer, diagnosis);
        bool is_surveyed = plan->compilers->len > 1 && (plan->store || !counterpart);
        if (is_surveyed && !try_case_on_each(plan->compilers, one, diagnosis->results, error)) {
            return false;
        }
        if (is_too_new(diagnosis)) {
            g_ptr_array_add(remarks, g_strdup_printf("LLVM %s lacks %s", one->llvm,
                                                     one->operation ? one->operation : "an intrinsic"));
            continue;
        }
        if (plan->compilers->len > 1) {
            versions_add(diagnosis->results, one->llvm, one->kind, one->message);
        }
        if (plan->store && !store_diagnosis(plan, diagnosis, error)) {
            return false;
        }
        if (counterpart) {
            versions_add(counterpart->results, one->llvm, one->kind, one->message);
        } else {
            g_ptr_array_add(known, g_ptr_array_steal_index(found, i--));
        }
    }
    return true;
}

/* One for each line, unless it is there already. */
static void add_remarks(GPtrArray *remarks, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_ptr_array_find_with_equal_func(remarks, *line, g_str_equal, NULL)) {
            g_ptr_array_add(remarks, g_strdup(*line));
        }
    }
}

static GPtrArray *diagnose_on(const CheckPlan *plan, Compiler *compiler, Source *source, GPtrArray *remarks,
                              GError **error)
{
    Request request;
    if (!source_choose_target(source, compiler, plan->chosen, error) ||
        !source_read(source, compiler, error) ||
        !source_request(source, compiler, plan->oracles, &request, error)) {
        return NULL;
    }
    /* A file cannot ask for itself to be run. */
    if (request.oracles & oracle_bit(ORACLE_VALUES) &&
        !(plan->oracles && text_matches(plan->oracles, "\\b(?:values|all)\\b"))) {
        request.oracles &= ~oracle_bit(ORACLE_VALUES);
        add_remarks(remarks,
                    "its ORACLE line asks for it to be run, which `check` does only with --oracle values");
    }
    g_autofree char *remark = NULL;
    GPtrArray *found = diagnose(&request, source, &remark, error);
    add_remarks(remarks, remark ? remark : "");
    for (guint i = 0; found && i < found->len; i++) {
        Diagnosis *diagnosis = found->pdata[i];
        diagnosis->options = plan->spell_options(plan->context, compiler, source);
        diagnosis->has_own_cpu = source->own_cpus != NULL;
    }
    return found;
}

GPtrArray *check_module(const CheckPlan *plan, Source *source, GPtrArray *remarks, GError **error)
{
    g_autoptr(GPtrArray) compilers = g_ptr_array_copy((GPtrArray *)plan->compilers, NULL, NULL);
    g_ptr_array_sort(compilers, compare_newest_first);
    g_autoptr(GPtrArray) known = diagnostics_new();
    g_autoptr(GError) first_problem = NULL;
    bool was_taken = false;
    Source taken = *source;
    for (guint i = 0; i < compilers->len; i++) {
        Compiler *compiler = compilers->pdata[i];
        g_autoptr(GError) problem = NULL;
        g_autoptr(GPtrArray) found = diagnose_on(plan, compiler, source, remarks, &problem);
        if (!compiler_is_sound(compiler, error) || (found && !take_in(plan, found, known, remarks, error))) {
            return NULL;
        }
        if (g_error_matches(problem, TRIAGE_ERROR, ERROR_UNCHECKED)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
        taken = found && !was_taken ? *source : taken;
        was_taken |= found != NULL;
        if (problem) {
            const char *reason =
                problem->message + strlen(source->path) * g_str_has_prefix(problem->message, source->path);
            reason += strspn(reason, ": ");
            g_ptr_array_add(remarks, g_strdup_printf("not tried on LLVM %s: %s%.*s", compiler_label(compiler),
                                                     g_ascii_isdigit(*reason) ? "line " : "",
                                                     (int)strcspn(reason, "\n"), reason));
            first_problem = first_problem ? first_problem : g_steal_pointer(&problem);
        }
    }
    if (!was_taken) {
        g_propagate_error(error, g_steal_pointer(&first_problem));
        return NULL;
    }
    taken.text = source->text;
    *source = taken;
    diagnostics_sort(known);
    return g_steal_pointer(&known);
}
