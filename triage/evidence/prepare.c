#include "triage/evidence/prepare.h"

#include "base/text.h"
#include "triage/evidence/trials.h"
#include "triage/evidence/variants.h"
#include "triage/investigate.h"
#include "triage/versions/try_case.h"

enum {
    MAX_ATTEMPTS = 400,
};

static Failure *fail_again(Compiler *compiler, const Case *one)
{
    g_autoptr(Outcome) outcome = try_case(compiler, one);
    if (outcome->kind != one->kind || !g_str_equal(outcome->signature, one->signature)) {
        return NULL;
    }
    Request request = oracle_request_for(compiler, one);
    g_autoptr(Program) program = program_parse(one->ir);
    return failure_new(&request, program, outcome);
}

static void try_usual_architecture(Failure *failure)
{
    Request request = failure->request;
    const char *usual = target_backend(&request.target)->usual_architecture;
    if (usual) {
        g_autofree char *triple = g_strconcat(usual, strchr(request.target.triple, '-'), NULL);
        request.target.triple = text_intern(triple);
        failure_try_with(failure, request, failure->program);
    }
}

static void reduce_again(Case *one, Failure *failure, bool is_of_cause)
{
    if (is_of_cause && one->kind != KIND_HANG && one->verdict <= VERDICT_GAP) {
        try_usual_architecture(failure);
    }
    /* Without its features, what needs one would fail for that reason. */
    bool is_settled = one->verdict <= VERDICT_GAP;
    if (one->kind == KIND_HANG || !is_settled ||
        !investigate_reduce(failure,
                            (ReduceOptions){MAX_ATTEMPTS, .reduces_flags = true, .reduces_cpu = true})) {
        return;
    }
    Culprit culprit = identity_find_culprit(failure);
    Case *reduced = investigate_case_of(failure, &culprit);
    reduced->title = identity_title(failure, &culprit);
    reduced->verdict = one->verdict;
    reduced->id = g_steal_pointer(&one->id);
    reduced->evidence = g_steal_pointer(&one->evidence);
    reduced->fallback = g_steal_pointer(&one->fallback);
    Case old = *one;
    *one = *reduced;
    *reduced = old;
    case_free(reduced);
}

Compiler *prepare_reproducer(BugReport *report, const GPtrArray *compilers)
{
    for (guint i = 0; i < compilers->len; i++) {
        if (!g_str_equal(compiler_version(compilers->pdata[i]), report->one->llvm)) {
            continue;
        }
        g_autoptr(Failure) failure = fail_again(compilers->pdata[i], report->one);
        report->did_not_repeat = !failure;
        if (failure) {
            reduce_again(report->one, failure, report->is_of_cause);
            return compilers->pdata[i];
        }
    }
    return NULL;
}

bool prepare_evidence(BugReport *report, Compiler *own, const GPtrArray *compilers, GError **error)
{
    Case *one = report->one;
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_autoptr(GHashTable) versions = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(versions, one->llvm);
    for (guint i = 0; i < compilers->len; i++) {
        if (g_hash_table_add(versions, (gpointer)compiler_version(compilers->pdata[i]))) {
            g_ptr_array_add(others, compilers->pdata[i]);
        }
    }
    if (!one->is_flaky) {
        versions_add(report->results, one->llvm, one->kind, one->message);
    }
    if (own && one->verdict <= VERDICT_GAP) {
        Request request = oracle_request_for(own, one);
        g_autoptr(Program) program = program_parse(one->ir);
        report->variants = variants_that_compile(&(Failure){request, program});
        trials_try_neighbours(own, one);
        trials_try_clang(one);
    }
    return try_case_on_each(others, one, report->results, error) && (!own || compiler_is_sound(own, error));
}
