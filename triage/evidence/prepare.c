#include "triage/evidence/prepare.h"

#include "base/text.h"
#include "codegen/signature.h"
#include "ir/family.h"
#include "ir/natural.h"
#include "triage/evidence/first_pass.h"
#include "triage/evidence/trials.h"
#include "triage/evidence/variants.h"
#include "triage/investigate.h"
#include "triage/lower/verify.h"
#include "triage/versions/try_case.h"

enum {
    MAX_ATTEMPTS = 400,
    MAX_RELATIVES = 16,
};

static Failure *fail_again(Compiler *compiler, const Case *one)
{
    g_autoptr(Outcome) outcome = try_case(compiler, one);
    /* Release 0.1.0 could keep the signature of a case that a smaller one had replaced. */
    g_autofree char *own = signature_of_message(one->message);
    if (outcome->kind != one->kind ||
        (!g_str_equal(outcome->signature, one->signature) && !g_str_equal(outcome->signature, own))) {
        return NULL;
    }
    Request request = oracle_request_for(compiler, one);
    g_autoptr(Program) program = program_parse(one->ir);
    return failure_new(&request, program, outcome);
}

static void try_target(Failure *failure, const Target *target)
{
    Request request = failure->request;
    request.target = *target;
    request.flags = COMPILE_FRESH;
    failure_try_with(failure, request, failure->program);
}

static void try_usual_architecture(Failure *failure)
{
    Target target = failure->request.target;
    const char *usual = target_backend(&target)->usual_architecture;
    if (usual) {
        g_autofree char *triple = g_strconcat(usual, strchr(target.triple, '-'), NULL);
        target.triple = text_intern(triple);
        target.executor = NULL;
        try_target(failure, &target);
    }
}

/* A target's intrinsic fails alike on types that it was never meant for, and so does what needs a routine. */
static void make_natural(Failure *failure, const Case *one)
{
    for (size_t i = 0;
         one->verdict == VERDICT_BUG && !backend_for_intrinsic(one->operation) && i < natural_edit_count;
         i++) {
        g_autoptr(Program) candidate = natural_edit(failure->program, i);
        if (candidate) {
            failure_try(failure, candidate, COMPILE_FRESH);
        }
    }
}

/* What needs a feature is left as it is: with fewer flags it would need more. */
static bool can_be_reduced(const Case *one)
{
    return one->kind != KIND_HANG && one->verdict <= VERDICT_GAP;
}

static void reduce_again(Case *one, Failure *failure, bool is_of_cause)
{
    if (!can_be_reduced(one) || !investigate_reduce(failure, (ReduceOptions){MAX_ATTEMPTS})) {
        return;
    }
    if (is_of_cause) {
        try_usual_architecture(failure);
        make_natural(failure, one);
    }
    reduce_flags_and_cpu(failure);
    Culprit culprit = identity_find_culprit(failure);
    Case *reduced = investigate_case_of(failure, &culprit);
    reduced->title = identity_title(failure, &culprit);
    reduced->verdict = one->verdict;
    reduced->id = g_steal_pointer(&one->id);
    reduced->evidence = g_steal_pointer(&one->evidence);
    if (reduced->witness) {
        verify_fill_fallback(&failure->request, reduced);
    } else {
        reduced->fallback = g_steal_pointer(&one->fallback);
    }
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
            g_autofree char *stored = case_file_text(report->one);
            reduce_again(report->one, failure, report->is_of_cause);
            g_autofree char *shown = case_file_text(report->one);
            if (!g_str_equal(stored, shown)) {
                g_ptr_array_set_size(report->results, 0);
            }
            return compilers->pdata[i];
        }
    }
    return NULL;
}

/* The instruction, with its flags if they differ from the reproducer's. NULL unless it fails again, and
 * alone. */
static char *describe_relative(Compiler *compiler, const Case *one, const Case *main, BugReport *report)
{
    g_autoptr(Failure) failure = can_be_reduced(one) && one->operation ? fail_again(compiler, one) : NULL;
    if (!failure || !investigate_reduce(failure, (ReduceOptions){MAX_ATTEMPTS})) {
        return NULL;
    }
    try_usual_architecture(failure);
    if (target_backend(&one->target) == target_backend(&main->target) &&
        !backend_for_intrinsic(one->operation)) {
        try_target(failure, &main->target);
    }
    make_natural(failure, one);
    Culprit culprit = identity_find_culprit(failure);
    g_autofree char *flags = target_command_line(&failure->request.target);
    g_autofree char *main_flags = target_command_line(&main->target);
    bool has_same_flags = g_str_equal(flags, main_flags);
    if (!culprit.instruction || (has_same_flags && g_strcmp0(culprit.operation, main->operation) == 0 &&
                                 g_str_equal(culprit.types, main->types))) {
        return NULL;
    }
    if (g_strcmp0(culprit.operation, main->operation) != 0 &&
        !g_ptr_array_find(report->operations, culprit.operation, NULL)) {
        g_ptr_array_add(report->operations, (gpointer)culprit.operation);
    }
    if (g_strcmp0(culprit.operation, main->operation) == 0 && !g_str_equal(culprit.types, main->types) &&
        !g_ptr_array_find(report->types, culprit.types, NULL)) {
        g_ptr_array_add(report->types, (gpointer)culprit.types);
    }
    return g_strconcat(culprit.instruction->text, has_same_flags ? NULL : " ; ", flags, NULL);
}

/* First each finding's example, then their further cases. An everyday operation's report leaves out exotic
 * ones. */
static void find_relatives(BugReport *report, Compiler *compiler)
{
    const GPtrArray *findings = report->cause->findings;
    report->relatives = g_ptr_array_new_with_free_func(g_free);
    report->operations = g_ptr_array_new();
    report->types = g_ptr_array_new();
    for (guint round = 0, tries = 0; round <= MAX_RELATIVES; round++) {
        for (guint i = 0;
             i < findings->len && tries < 2 * MAX_RELATIVES && report->relatives->len < MAX_RELATIVES; i++) {
            const Finding *finding = findings->pdata[i];
            const Case *one = !round                         ? finding->example
                              : round <= finding->cases->len ? finding->cases->pdata[round - 1]
                                                             : NULL;
            if (!one || (round && one == finding->example) || one->verdict != report->one->verdict ||
                (family_of(one->operation) && !family_of(report->one->operation))) {
                continue;
            }
            tries++;
            g_autofree char *line = describe_relative(compiler, one, report->one, report);
            if (line && !g_ptr_array_find_with_equal_func(report->relatives, line, g_str_equal, NULL)) {
                g_ptr_array_add(report->relatives, g_steal_pointer(&line));
            }
        }
    }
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
    if (report->did_not_repeat) {
        g_ptr_array_set_size(report->results, 0);
    } else if (!one->is_flaky) {
        versions_add(report->results, one->llvm, one->kind, one->message);
    }
    if (own && one->verdict <= VERDICT_GAP) {
        g_autoptr(Program) program = program_parse(one->ir);
        bool has_other_types = false;
        report->variants =
            variants_that_compile(&(Failure){oracle_request_for(own, one), program}, &has_other_types);
        report->is_of_any_type = !has_other_types && text_has_word("i32 float ptr", one->types);
        first_pass_find(own, one);
        trials_try_neighbours(own, one);
        trials_try_clang(one);
    }
    if (own && report->is_of_cause && can_be_reduced(one)) {
        find_relatives(report, own);
    }
    return try_case_on_each(others, one, report->results, error) && (!own || compiler_is_sound(own, error));
}
