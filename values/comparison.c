#include "values/comparison.h"

#include "base/text.h"
#include "ir/simplify.h"
#include "values/mismatch.h"
#include "values/pieces.h"

enum {
    CONTROL_INPUTS = 256,
};

Outcome *comparison_refusal(const char *reason)
{
    Outcome *outcome = outcome_new(KIND_INVALID, reason);
    outcome->oracle = ORACLE_VALUES;
    return outcome;
}

/* Metadata only ever adds promises, so a program with some that is not known is tried without any. */
static const Program *without_strange_metadata(const Program *program, GPtrArray *copies)
{
    bool is_strange = program && scope_find(program->scope, "!llvm.dbg.cu");
    for (Place at = {0}; program && !is_strange && program_next(program, &at);) {
        is_strange = !reference_knows_metadata(at.instruction) || strchr(at.function->suffix, '!');
    }
    if (!is_strange) {
        return program;
    }
    Program *copy = program_copy(program);
    simplify_drop_metadata(copy);
    g_ptr_array_add(copies, copy);
    return copy;
}

static void add_candidates(const Comparison *comparison, const Subject *subject, unsigned inputs_each,
                           GPtrArray *candidates)
{
    g_autoptr(GHashTable) called = g_hash_table_new(g_str_hash, g_str_equal);
    for (Place at = {0}; program_next(subject->program, &at);) {
        if (at.instruction->callee && !g_str_equal(at.instruction->callee, at.function->name)) {
            g_hash_table_add(called, at.instruction->callee);
        }
    }
    for (guint i = 0; i < subject->program->functions->len; i++) {
        const Function *function = PROGRAM_FUNCTION(subject->program, i);
        if (!g_hash_table_contains(called, function->name)) {
            g_ptr_array_add(candidates, candidate_new(subject, function, candidates->len,
                                                      comparison->executor, &comparison->rules, inputs_each));
        }
    }
}

static void clear_routine(gpointer data)
{
    g_free(((Routine *)data)->blocks);
}

static void execute(const Comparison *comparison, const GPtrArray *candidates)
{
    g_autoptr(GPtrArray) pieces = pieces_compile(&comparison->request, candidates);
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    g_array_set_clear_func(routines, clear_routine);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        if (!candidate->skipped && !candidate->failure) {
            Routine routine = candidate_routine(candidate);
            g_array_append_val(routines, routine);
            g_ptr_array_add(running, candidate);
        }
    }
    g_autoptr(GError) error = NULL;
    bool has_run =
        !routines->len || comparison->executor->run(comparison->executor, pieces, routines, &error);
    for (guint i = 0; i < running->len; i++) {
        Candidate *candidate = running->pdata[i];
        const Routine *routine = &g_array_index(routines, Routine, i);
        if (has_run && routine->end != RUN_SKIPPED) {
            candidate->failure = mismatch_find(candidate, routine);
        } else {
            const char *reason = error ? error->message : routine->reason;
            candidate->skipped = text_intern(reason ? reason : "the executor did not run it");
        }
    }
}

typedef enum {
    CONTROL_UNTRIED,
    CONTROL_FAILED,
    CONTROL_SPOILS_NANS,
    CONTROL_PASSED,
} ControlResult;

static void run_controls(const Comparison *comparison, const GPtrArray *texts)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (guint i = 0; i < texts->len; i++) {
        Program *program = program_parse(texts->pdata[i]);
        Subject subject = {program};
        g_ptr_array_add(programs, program);
        g_array_append_val(subjects, subject);
    }
    Comparison plain = *comparison;
    plain.controls = NULL;
    g_autoptr(GPtrArray) outcomes = comparison_run(&plain, subjects, CONTROL_INPUTS);
    for (guint i = 0; i < texts->len; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        ControlResult result = outcome->kind == KIND_OK                     ? CONTROL_PASSED
                               : g_str_equal(outcome->signature, WRONG_NAN) ? CONTROL_SPOILS_NANS
                                                                            : CONTROL_FAILED;
        g_hash_table_insert(comparison->controls, g_strdup(texts->pdata[i]), GINT_TO_POINTER(result));
    }
}

/* A function is not blamed for what its wrapper or its calling convention does. */
static void apply_controls(const Comparison *comparison, const GPtrArray *candidates)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) untried = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        bool is_suspect = candidate->failure && candidate->failure->kind == KIND_WRONG_CODE &&
                          !candidate->wrapper->is_direct;
        char *text = is_suspect ? wrapper_control_text(candidate->wrapper) : NULL;
        g_ptr_array_add(texts, text);
        if (text && !g_hash_table_contains(comparison->controls, text)) {
            g_hash_table_insert(comparison->controls, g_strdup(text), GINT_TO_POINTER(CONTROL_UNTRIED));
            g_ptr_array_add(untried, text);
        }
    }
    run_controls(comparison, untried);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        if (!texts->pdata[i] || !candidate->failure) {
            continue;
        }
        ControlResult result = GPOINTER_TO_INT(g_hash_table_lookup(comparison->controls, texts->pdata[i]));
        if (result == CONTROL_FAILED ||
            (result == CONTROL_SPOILS_NANS && g_str_equal(candidate->failure->signature, WRONG_NAN))) {
            g_clear_pointer(&candidate->failure, outcome_free);
            candidate->skipped = "even a function that only hands on such arguments goes wrong";
        }
    }
}

/* A failure to compile comes before any wrong code. */
static unsigned rank_of(const Outcome *failure)
{
    return !failure                           ? G_MAXUINT
           : failure->kind == KIND_WRONG_CODE ? 1 + mismatch_rank(failure->signature)
                                              : 0;
}

static Outcome *sum_up(const GPtrArray *candidates, guint first, guint end)
{
    Outcome **worst = &(Outcome *){NULL};
    g_autoptr(json_t) skipped = json_array();
    for (guint i = first; i < end; i++) {
        Candidate *candidate = candidates->pdata[i];
        worst = rank_of(candidate->failure) < rank_of(*worst) ? &candidate->failure : worst;
        if (candidate->skipped) {
            json_array_append_new(skipped,
                                  json_pack("{s:o, s:o}", "function", json_text(candidate->function->name),
                                            "reason", json_text(candidate->skipped)));
        }
    }
    int tried = (int)(end - first - json_array_size(skipped));
    if (!tried) {
        return comparison_refusal(first < end ? json_get_text(json_array_get(skipped, 0), "reason")
                                              : "it defines no function to call");
    }
    Outcome *outcome = *worst ? g_steal_pointer(worst) : outcome_new(KIND_OK, "");
    if (outcome->kind == KIND_OK || outcome->kind == KIND_WRONG_CODE) {
        outcome->result =
            json_pack("{s:o, s:i, s:O, s:s*}", "executor",
                      json_text(((Candidate *)candidates->pdata[first])->executor), "tried", tried, "skipped",
                      skipped, "last_pass", ((Candidate *)candidates->pdata[first])->last_pass);
    }
    return outcome;
}

GPtrArray *comparison_run(const Comparison *comparison, const GArray *subjects, unsigned inputs_each)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func((GDestroyNotify)candidate_free);
    g_autofree guint *firsts = g_new0(guint, subjects->len + 1);
    for (guint i = 0; i < subjects->len; i++) {
        Subject subject = g_array_index(subjects, Subject, i);
        subject.program = without_strange_metadata(subject.program, copies);
        subject.substitute = without_strange_metadata(subject.substitute, copies);
        add_candidates(comparison, &subject, inputs_each, candidates);
        firsts[i + 1] = candidates->len;
    }
    execute(comparison, candidates);
    if (comparison->controls) {
        apply_controls(comparison, candidates);
    }
    GPtrArray *outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    for (guint i = 0; i < subjects->len; i++) {
        g_ptr_array_add(outcomes, sum_up(candidates, firsts[i], firsts[i + 1]));
    }
    return outcomes;
}
