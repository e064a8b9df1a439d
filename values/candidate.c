#include "values/candidate.h"

enum {
    ATTEMPTS_PER_INPUT = 4, /* where most inputs are undefined */
    MAX_WORK = 200000,      /* with the next, for all of a function's runs, so that loops cost little */
    WORK_PER_INPUT = 2000,
    FUSED_INPUTS = 8192,
    MAX_BLOCK_BYTES = 64 << 20, /* of one function in all */
};

static bool has_claim(const Trial *trial)
{
    for (guint i = 0; i < trial->outputs->len; i++) {
        const Datum *output = trial->outputs->pdata[i];
        for (unsigned lane = 0; lane < output->count; lane++) {
            if (output->lanes[lane].kind != LANE_ANY &&
                lanes_type(output->type, lane)->kind != TYPE_POINTER) {
                return true;
            }
        }
    }
    return false;
}

/* A function that has no outputs at all can still store what it should not. */
static void run_trials(Candidate *candidate, unsigned inputs_each)
{
    unsigned guided = drawing_guided_count(candidate->drawing);
    guint64 work_limit = MAX_WORK + (guint64)WORK_PER_INPUT * (guided + inputs_each);
    for (unsigned attempt = 0, drawn = 0;
         drawn < inputs_each && attempt < guided + ATTEMPTS_PER_INPUT * inputs_each &&
         reference_work(candidate->reference) < work_limit;
         attempt++) {
        g_autoptr(Trial) trial = reference_run(candidate->reference, candidate->drawing, attempt, NULL);
        if (trial && (!trial->outputs->len || has_claim(trial))) {
            bool is_only_one = !trial->inputs->len;
            g_ptr_array_add(candidate->trials, g_steal_pointer(&trial));
            drawn = is_only_one ? inputs_each : drawn + (attempt >= guided);
        }
    }
}

/* Rounding twice goes wrong only for a rare triple, and a scalar is cheap to try. */
static bool is_fused_alone(const Program *program, const Function *function)
{
    const Instruction *first = FIRST_INSTRUCTION(program);
    return function->result->kind == TYPE_FLOAT && program_instruction_count(program) == 2 &&
           g_str_has_suffix(first->operation, ".fma");
}

static const char *write_code(Candidate *candidate, const Subject *subject)
{
    const Program *program = subject->substitute ? subject->substitute : subject->program;
    const Function *function =
        subject->substitute ? program_find_function(program, candidate->function->name) : candidate->function;
    const char *reason = "its substitute lacks it";
    candidate->excerpt =
        function ? excerpt_new(program, function, candidate->wrapper->prefix, candidate->serial, &reason)
                 : NULL;
    if (!candidate->excerpt) {
        return reason;
    }
    g_autofree char *own_name = excerpt_translate(candidate->excerpt, function->name);
    bool is_direct = candidate->wrapper->is_direct;
    candidate->routine = g_strconcat(own_name, is_direct ? "" : "_wrapper", NULL);
    g_autofree char *text = is_direct ? g_strdup("") : wrapper_text(candidate->wrapper, candidate->routine);
    candidate->wrapper_text = excerpt_translate(candidate->excerpt, text);
    return NULL;
}

Candidate *candidate_new(const Subject *subject, const Function *function, unsigned serial,
                         const Executor *executor, const Rules *rules, unsigned inputs_each)
{
    Candidate *candidate = g_new(Candidate, 1);
    *candidate =
        (Candidate){function, serial, .trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free)};
    candidate->executor = executor->name;
    Rules own = *rules;
    own.is_tight = subject->substitute != NULL;
    candidate->reference = reference_new(subject->program, function, &own, &candidate->skipped);
    candidate->skipped = candidate->skipped ? candidate->skipped : wrapper_find_obstacle(function, executor);
    if (candidate->skipped) {
        return candidate;
    }
    candidate->drawing = reference_drawing(candidate->reference, subject->witness);
    run_trials(candidate,
               is_fused_alone(subject->program, function) ? MAX(inputs_each, FUSED_INPUTS) : inputs_each);
    if (!candidate->trials->len) {
        candidate->skipped = "the reference has no claim for any input that it tried";
        return candidate;
    }
    candidate->wrapper =
        wrapper_new(subject->program, function, candidate->reference, executor, rules->layout);
    g_ptr_array_set_size(candidate->trials,
                         (gint)MIN(candidate->trials->len, MAX_BLOCK_BYTES / candidate->wrapper->block_size));
    candidate->skipped = write_code(candidate, subject);
    return candidate;
}

void candidate_free(Candidate *candidate)
{
    g_ptr_array_unref(candidate->trials);
    drawing_free(candidate->drawing);
    reference_free(candidate->reference);
    wrapper_free(candidate->wrapper);
    excerpt_free(candidate->excerpt);
    g_free(candidate->routine);
    g_free(candidate->wrapper_text);
    g_clear_pointer(&candidate->failure, outcome_free);
    g_free(candidate);
}

Routine candidate_routine(const Candidate *candidate)
{
    const Wrapper *wrapper = candidate->wrapper;
    guint count = candidate->trials->len;
    Routine routine = {candidate->routine + 1,
                       candidate->piece,
                       wrapper->block_size,
                       wrapper->second,
                       count,
                       g_malloc_n(count, wrapper->block_size)};
    for (guint i = 0; i < count; i++) {
        wrapper_write_inputs(wrapper, candidate->trials->pdata[i],
                             routine.blocks + (size_t)i * wrapper->block_size);
    }
    return routine;
}
