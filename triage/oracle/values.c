#include "triage/oracle/values.h"

#include "codegen/module.h"
#include "ir/attributes.h"
#include "values/compare.h"
#include "values/comparison.h"

#include <string.h>

enum {
    FEW_INPUTS = 128,

    /* In all, for work in bulk and for a large module: each function then gets its part, or FEW_INPUTS. */
    INPUT_BUDGET = 16384,
};

char *values_find_obstacle(const Request *request)
{
    return g_strdup(compare_find_obstacle(request));
}

static unsigned choose_inputs(const Request *request, guint functions)
{
    return request->witness ? FEW_INPUTS
                            : CLAMP(INPUT_BUDGET / MAX(functions, 1), FEW_INPUTS, VALUES_MANY_INPUTS);
}

/* A program is compiled in another form to be run, and what fails only in that form has no case to show. */
static Outcome *ask_as_written(const Request *request, const Program *program, const Outcome *failure)
{
    g_autofree char *text = program_text(program);
    g_autoptr(GBytes) module = g_bytes_new_static(text, strlen(text));
    Outcome *plain = request_compile(request, module);
    if (plain->kind != KIND_OK) {
        return plain;
    }
    outcome_free(plain);
    g_autofree char *reason = g_strconcat("it cannot be compiled to be run: ", failure->message, NULL);
    Outcome *outcome = outcome_new(KIND_INVALID, reason);
    outcome->oracle = ORACLE_VALUES;
    return outcome;
}

/* The executor's CPU and routines must suit the code, so they follow the functions' own attributes. Returns
 * why no executor can, or NULL. */
static const char *find_own_target(const Program *program, Target *target)
{
    Target given = *target;
    for (guint i = 0; i < program->functions->len; i++) {
        const Function *function = PROGRAM_FUNCTION(program, i);
        Target own = given;
        target_apply_attributes(&own, attributes_find(program->scope, function->suffix, "target-cpu"),
                                attributes_find(program->scope, function->suffix, "target-features"));
        if (i && (own.cpu != target->cpu || own.features != target->features)) {
            return "its functions are for different CPUs or features";
        }
        if (!g_strcmp0(attributes_find(program->scope, function->suffix, "use-soft-float"), "true")) {
            return "use-soft-float changes how routines are called";
        }
        *target = own;
    }
    return NULL;
}

/* Neighbours with the same target run together. */
static GPtrArray *compare_on_own_targets(const Request *request, const GArray *subjects, unsigned inputs_each)
{
    GPtrArray *outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    g_autoptr(GArray) group = g_array_new(FALSE, FALSE, sizeof(Subject));
    Request shared = *request;
    for (guint i = 0; i <= subjects->len; i++) {
        const Subject *subject = i < subjects->len ? &g_array_index(subjects, Subject, i) : NULL;
        Target own = request->target;
        const char *obstacle = subject ? find_own_target(subject->program, &own) : NULL;
        bool joins =
            subject && !obstacle && own.cpu == shared.target.cpu && own.features == shared.target.features;
        if (!joins && group->len) {
            g_ptr_array_extend_and_steal(outcomes, compare_subjects(&shared, group, inputs_each));
            g_array_set_size(group, 0);
        }
        if (obstacle) {
            g_ptr_array_add(outcomes, comparison_refusal(obstacle));
        } else if (subject) {
            shared.target = own;
            g_array_append_vals(group, subject, 1);
        }
    }
    return outcomes;
}

static GPtrArray *examine(const Request *request, const GArray *subjects, unsigned inputs_each)
{
    guint functions = 0;
    for (guint i = 0; i < subjects->len; i++) {
        functions += g_array_index(subjects, Subject, i).program->functions->len;
    }
    GPtrArray *outcomes = compare_on_own_targets(
        request, subjects, inputs_each ? inputs_each : choose_inputs(request, functions));
    for (guint i = 0; i < outcomes->len; i++) {
        const Subject *subject = &g_array_index(subjects, Subject, i);
        Outcome *outcome = outcomes->pdata[i];
        if (kind_is_failure(outcome->kind) && outcome->kind != KIND_WRONG_CODE) {
            outcomes->pdata[i] = ask_as_written(
                request, subject->substitute ? subject->substitute : subject->program, outcome);
            outcome_free(outcome);
        }
    }
    return outcomes;
}

GPtrArray *values_examine_each(const Request *request, const GPtrArray *programs, unsigned inputs_each)
{
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    for (guint i = 0; i < programs->len; i++) {
        Subject subject = {programs->pdata[i], NULL, request->witness};
        g_array_append_val(subjects, subject);
    }
    return examine(request, subjects, inputs_each);
}

Outcome *values_examine_substitute(const Request *request, const Program *program, const Program *substitute)
{
    g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(Subject));
    Subject subject = {program, substitute, request->witness};
    /* A cure must hold for more than the one input. */
    g_autoptr(GPtrArray) outcomes =
        examine(request, g_array_append_val(subjects, subject), substitute ? VALUES_MANY_INPUTS / 4 : 0);
    return g_ptr_array_steal_index(outcomes, 0);
}

Outcome *values_examine(const Request *request, GBytes *module)
{
    g_autoptr(json_t) arguments = json_pack("{s:b}", "strip", true);
    Request reading = *request;
    reading.flags = 0;
    g_autoptr(Outcome) read = request_run(&reading, module_read_job, arguments, module);
    if (read->kind != KIND_OK) {
        return g_steal_pointer(&read);
    }
    g_autoptr(Program) program = program_parse(outcome_text(read));
    return values_examine_substitute(request, program, NULL);
}
