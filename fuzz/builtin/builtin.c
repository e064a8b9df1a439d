/* Each step compiles one batch for one variant of one target, made in one stage. */
#include "fuzz/builtin/builtin.h"

#include "fuzz/builtin/stages.h"
#include "triage/batch/bundled.h"

enum {
    MAX_HANGS = 3,   /* in a batch: its programs are alike, and steering learns only between batches */
    SLOW_BATCH = 32, /* where nothing is bundled, and each function is costly */
};

static void on_failure(const Program *program, const Outcome *failure, void *context)
{
    Step *step = context;
    if (failure->kind == KIND_INVALID) {
        step->work.invalid++;
    } else {
        step->work.failures++;
        reporter_failure(step->reporter, &step->config, program, failure);
    }
}

static bool on_result(const BatchResult *result, void *context)
{
    Step *step = context;
    const Program *program = step->programs->pdata[result->index];
    step->config.parent =
        result->index < step->parents->len ? 1 + g_array_index(step->parents, guint, result->index) : 0;
    if (result->failure) {
        on_failure(program, result->failure, step);
    } else {
        unsigned gained =
            reporter_success(step->reporter, &step->config, program, result->hits, step->work.are_seeds);
        step->work.instructions += program_instruction_count(program);
        if (step->config.stage == STAGE_INTRINSICS && result->index < step->forms->len) {
            untried_note_success(step_untried(step), step->forms->pdata[result->index], gained);
        }
    }
    step->config.parent = 0;
    return true;
}

/* What reaches nothing new in instruction selection is not worth the rest of the pipeline's time. */
static NextStep choose_next_step(guint index, const GArray *hits, void *context)
{
    const Step *step = context;
    bool is_untried = step->config.stage == STAGE_INTRINSICS || step->config.stage == STAGE_OPERATIONS ||
                      step->config.stage == STAGE_GRID;
    for (guint i = 0; i < hits->len; i++) {
        guint32 feature = g_array_index(hits, CoverageHit, i).feature;
        if (coverage_source_of(feature) == SOURCE_MATCHER &&
            !state_has_covered(step->config.state, feature)) {
            /* An intrinsic that the CPU lacks may crash late, and take a bundle with it. */
            return step->config.stage == STAGE_INTRINSICS ? NEXT_ALONE : NEXT_BUNDLED;
        }
    }
    if (is_untried) {
        return NEXT_BUNDLED;
    }
    steering_note_success(state_steering(&step->config), step->programs->pdata[index], false);
    return NEXT_NONE;
}

static bool is_scouting(const Step *step)
{
    const TargetState *state = step->config.state;
    return !step->instance->plan->lacks_feedback &&
           target_backend(&step->config.target)->has_costly_functions &&
           !compiler_coverage_problem(state->fuzz_target->compiler, &step->config.target, SOURCE_MATCHER) &&
           budget_is_winning(reporter_budget(step->reporter), &step->config);
}

static void compile_step(Step *step)
{
    BatchPlan plan = {state_request(&step->config, COMPILE_COVERAGE), 16, on_result, step,
                      .max_hangs =
                          stages[step->config.stage].tries_all || step->work.are_seeds ? 0 : MAX_HANGS};
    double *rate = &step_variant_state(step)->failure_rates[step->config.stage];
    if (stages[step->config.stage].is_bundled) {
        bundled_compile(&(BundledPlan){plan, *rate, on_failure, is_scouting(step) ? choose_next_step : NULL},
                        step->programs);
    } else {
        batch_compile(&plan, step->programs);
    }
    *rate =
        0.5 * *rate + 0.5 * (double)(step->work.failures + step->work.invalid) / MAX(step->programs->len, 1);
    step->work.runs += step->programs->len;
    reporter_count(step->reporter, &step->config, step->work);
}

static guint batch_size(const Step *step)
{
    const Target *target = &step->config.target;
    bool is_slow =
        target_backend(target)->has_costly_functions &&
        compiler_coverage_problem(step->config.state->fuzz_target->compiler, target, SOURCE_MATCHER);
    return MIN(stages[step->config.stage].batch_size, is_slow ? SLOW_BATCH : G_MAXUINT);
}

static Step new_step(const Instance *instance, Reporter *reporter, LocalState *local, RunConfig config)
{
    VariantState *variant_state = &local->variant_states[config.variant];
    if (!variant_state->operations) {
        variant_state->operations = untried_new_generic(instance, local->state, NULL);
        variant_state->intrinsics = untried_new_intrinsics(instance, local->state);
        variant_state->passed_over = g_array_new(FALSE, FALSE, sizeof(Corner));
    }
    Generator generator = state_generator(&config, instance->random);
    generator.target_forms = untried_usable(variant_state->intrinsics);
    generator.is_guided = !instance->plan->lacks_feedback;
    return (Step){instance,
                  reporter,
                  local,
                  config,
                  generator,
                  g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
                  g_ptr_array_new(),
                  g_array_new(FALSE, FALSE, sizeof(guint))};
}

static void step_clear(Step *step)
{
    g_ptr_array_unref(step->programs);
    g_ptr_array_unref(step->forms);
    g_array_unref(step->parents);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

static void keep_aimed(Step *step)
{
    for (guint i = step->programs->len; i-- > 0;) {
        if (aim_chooses_program(step->generator.aim, step->programs->pdata[i])) {
            continue;
        }
        g_ptr_array_remove_index(step->programs, i);
        if (step->forms->len) {
            g_ptr_array_remove_index(step->forms, i);
        }
        if (step->parents->len) {
            g_array_remove_index(step->parents, i);
        }
    }
}

static void take_step(Step *step, gint64 limit)
{
    RunConfig *config = &step->config;
    config->stage = budget_choose_stage(reporter_budget(step->reporter), config->state, stages_open(step));
    if (config->stage == STAGE_INTRINSICS) {
        config->target = STATE_VARIANT(config->state, config->variant)->target;
    }
    stages[config->stage].write(step, MIN(batch_size(step), limit));
    keep_aimed(step);
    compile_step(step);
}

GPtrArray *builtin_list_seeds(const Instance *instance, const TargetState *state)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < state->seeds->len; i++) {
        if (instance_has_share(instance, i)) {
            g_ptr_array_add(programs, program_parse(state->seeds->pdata[i]));
        }
    }
    return programs;
}

static void run_seeds(const Instance *instance, Reporter *reporter, LocalState *local)
{
    TargetState *state = local->state;
    g_auto(Step) step = new_step(instance, reporter, local,
                                 (RunConfig){state, 0, state->fuzz_target->target, .stage = STAGE_REAL});
    g_ptr_array_extend_and_steal(step.programs, builtin_list_seeds(instance, state));
    step.work.are_seeds = true;
    compile_step(&step);
}

/* With a time limit they take turns with the search. Under --runs they all come first, and do not count. */
static void run_saved(const Instance *instance, Reporter *reporter, LocalState *local)
{
    TargetState *state = local->state;
    while (instance->runs >= 0 && local->next_saved < state->saved->len) {
        g_auto(Step) step = new_step(instance, reporter, local,
                                     (RunConfig){state, 0, state->fuzz_target->target, .stage = STAGE_SAVED});
        step.work.are_seeds = true;
        stages[STAGE_SAVED].write(&step, stages[STAGE_SAVED].batch_size);
        compile_step(&step);
    }
}

static void clear_local(gpointer data)
{
    LocalState *local = data;
    for (guint i = 0; i < local->state->variants->len; i++) {
        g_clear_pointer(&local->variant_states[i].operations, untried_free);
        g_clear_pointer(&local->variant_states[i].intrinsics, untried_free);
        g_clear_pointer(&local->variant_states[i].passed_over, g_array_unref);
    }
    g_free(local->variant_states);
    queue_free(local->queue);
    g_array_unref(local->corners);
    unreached_free(local->unreached);
    unreached_free(local->changed);
    g_clear_pointer(&local->real, g_ptr_array_unref);
}

bool builtin_work(const Instance *instance, GError **error)
{
    g_autoptr(Reporter) reporter = reporter_new(instance);
    g_autoptr(GArray) locals = g_array_new(FALSE, FALSE, sizeof(LocalState));
    g_array_set_clear_func(locals, clear_local);
    for (guint i = 0; i < instance->states->len; i++) {
        TargetState *state = instance->states->pdata[i];
        LocalState local = {state,
                            g_new0(VariantState, state->variants->len),
                            queue_new(state),
                            .corners = stages_share_corners(instance, state),
                            .unreached = unreached_new(instance, state),
                            .changed = unreached_new_changed(instance, state),
                            .next_saved = lane_index(instance->lane)};
        if (state->seeds->len) {
            run_seeds(instance, reporter, &local);
        }
        run_saved(instance, reporter, &local);
        g_array_append_val(locals, local);
    }
    RunConfig config;
    for (gint64 limit; (limit = reporter_next(reporter, &config));) {
        g_auto(Step) step =
            new_step(instance, reporter, &g_array_index(locals, LocalState, config.state->index), config);
        take_step(&step, limit);
        if (!compiler_is_sound(config.state->fuzz_target->compiler, error)) {
            return false;
        }
    }
    return true;
}
