/*
 * Each step compiles one batch for one variant of one target, made in one of the schedule's stages. Under
 * --runs no decision depends on the clock, so a campaign repeats.
 */
#include "fuzz/builtin/builtin.h"

#include "base/text.h"
#include "fuzz/builtin/queue.h"
#include "fuzz/builtin/schedule.h"
#include "fuzz/builtin/untried.h"
#include "generator/random.h"
#include "triage/batch/bundled.h"

#define RECENT_S 0.01

enum {
    UNOPTIMIZED_PERCENT = 15,
    SLOW_BATCH = 32,    /* where nothing is bundled, and each function is costly */
    PLAIN_PERCENT = 30, /* of whole functions */
    /* What stands in for the clock under --runs, in microseconds. */
    COST_OF_INSTRUCTION = 100,

    COST_OF_FAILURE = 10000,
    RUNS_PER_BATCH = 16, /* under --runs, so that a short campaign has turns for every stage */
};

static const guint batch_sizes[STAGE_COUNT] = {
    [STAGE_GENERATE] = 8, [STAGE_TRY] = 64, [STAGE_SNIPPETS] = 128, [STAGE_HAVOC] = 192, [STAGE_MUTATE] = 8,
};

/* This lane's own state for one variant. */
typedef struct {
    Untried *untried; /* NULL until it is needed */
    Schedule schedule;
    double failure_rates[STAGE_COUNT]; /* lately */
} VariantState;

typedef struct {
    TargetState *state;
    VariantState *variant_states;
    Queue *queue;
    gint64 spent; /* microseconds, or under --runs, runs */
} LocalState;

typedef struct {
    const Instance *instance;
    Reporter *reporter;
    LocalState *local;
    RunConfig config;
    Stage stage;
    GPtrArray *programs;
    GPtrArray *forms; /* for STAGE_TRY, one for each program */
    GArray *parents;  /* for mutants, likewise: positions in the queue */
    bool is_seeding;
    gint64 instructions, invalid, failures, gained;
} Step;

static VariantState *variant_state_of(const Step *step)
{
    return &step->local->variant_states[step->config.variant];
}

static void on_success(Step *step, const BatchResult *result)
{
    const Program *program = step->programs->pdata[result->index];
    unsigned gained =
        reporter_success(step->reporter, &step->config, program, result->hits, step->is_seeding);
    step->instructions += program_instruction_count(program);
    step->gained += gained;
    if (step->stage == STAGE_TRY) {
        untried_note_success(variant_state_of(step)->untried, step->forms->pdata[result->index], gained);
    } else if (gained && step->parents && step->parents->len) {
        queue_reward(step->local->queue, g_array_index(step->parents, guint, result->index), gained);
    }
}

static void on_failure(const Program *program, const Outcome *failure, void *context)
{
    Step *step = context;
    if (failure->kind == KIND_INVALID) {
        step->invalid++;
    } else {
        step->failures++;
        reporter_failure(step->reporter, &step->config, program, failure);
    }
}

static bool on_result(const BatchResult *result, void *context)
{
    Step *step = context;
    if (result->failure) {
        on_failure(step->programs->pdata[result->index], result->failure, step);
    } else {
        on_success(step, result);
    }
    return true;
}

static void take_untried(Step *step, guint count)
{
    Untried *untried = variant_state_of(step)->untried;
    const Steering *steering = STATE_VARIANT(step->config.state, step->config.variant)->steering;
    while (!untried_are_done(untried) && step->programs->len < count) {
        const Form *form = untried_take(untried, step->instance->random);
        g_autoptr(Program) program = form_program(form, target_backend(&step->config.target), NULL);
        if (!steering_forbids(steering, FIRST_INSTRUCTION(program))) {
            g_ptr_array_add(step->programs, g_steal_pointer(&program));
            g_ptr_array_add(step->forms, (gpointer)form);
        }
    }
}

Program *builtin_generate(Generator generator)
{
    generator.is_plain = random_percent(generator.random, PLAIN_PERCENT);
    return generator_program(&generator, 2 + random_below(generator.random, generator.is_plain ? 60 : 30));
}

/* Each entry is spliced with the one before. */
static void write_mutants(Step *step, const Generator *generator, guint count)
{
    QueueFilter filter = {step->config.variant, step->stage == STAGE_HAVOC};
    g_autoptr(GArray) drawn = queue_draw(step->local->queue, filter, generator->random, count);
    g_autoptr(Program) donor = NULL;
    for (guint i = 0; i < drawn->len; i++) {
        Program *entry = program_parse(STATE_ENTRY(step->config.state, g_array_index(drawn, guint, i))->ir);
        g_autoptr(Program) mutant =
            (filter.are_snippets ? generator_havoc : generator_mutate)(generator, entry, donor);
        if (mutant && queue_admit(step->local->queue, filter.variant, mutant)) {
            g_ptr_array_add(step->programs, g_steal_pointer(&mutant));
            g_array_append_val(step->parents, g_array_index(drawn, guint, i));
        }
        program_free(donor);
        donor = entry;
    }
}

static void write_programs(Step *step, guint count)
{
    Generator generator = {step->config.state->fuzz_target->catalogue, step->instance->random,
                           STATE_VARIANT(step->config.state, step->config.variant)->steering,
                           untried_usable(variant_state_of(step)->untried),
                           !step->instance->plan->lacks_feedback};
    if (step->stage == STAGE_HAVOC || step->stage == STAGE_MUTATE) {
        write_mutants(step, &generator, count);
    } else if (step->stage == STAGE_SNIPPETS) {
        generator_snippets(&generator, count, step->programs);
    }
    /* Also where there is nothing to mutate. */
    for (guint i = step->programs->len ? count : 0; i < MIN(count, batch_sizes[STAGE_GENERATE]); i++) {
        g_ptr_array_add(step->programs, builtin_generate(generator));
    }
}

static unsigned open_stages(const Step *step)
{
    unsigned mutating = 1U << STAGE_HAVOC | 1U << STAGE_MUTATE;
    return (1U << STAGE_COUNT) - 1 -
           (untried_are_done(variant_state_of(step)->untried) ? 1U << STAGE_TRY : 0) -
           (step->instance->plan->lacks_feedback ? mutating : 0);
}

RunConfig builtin_choose_config(TargetState *state, GRand *random)
{
    RunConfig config = {state};
    for (guint i = 0, total = 0; i < state->variants->len; i++) {
        total += STATE_VARIANT(state, i)->weight;
        config.variant = random_below(random, total) < STATE_VARIANT(state, i)->weight ? i : config.variant;
    }
    config.target = STATE_VARIANT(state, config.variant)->target;
    return config;
}

/* What reaches nothing new in instruction selection is not worth the rest of the pipeline's time. */
static NextStep choose_next_step(guint index, const GArray *hits, void *context)
{
    const Step *step = context;
    for (guint i = 0; i < hits->len; i++) {
        guint32 feature = g_array_index(hits, CoverageHit, i).feature;
        if (coverage_source_of(feature) == SOURCE_MATCHER &&
            !state_has_covered(step->config.state, feature)) {
            /* An intrinsic that the CPU lacks may crash late, and take a bundle with it. */
            return step->stage == STAGE_TRY ? NEXT_ALONE : NEXT_BUNDLED;
        }
    }
    if (step->stage == STAGE_TRY) {
        return NEXT_BUNDLED;
    }
    steering_note_success(STATE_VARIANT(step->config.state, step->config.variant)->steering,
                          step->programs->pdata[index], false);
    return NEXT_NONE;
}

static bool is_scouting(const Step *step)
{
    const TargetState *state = step->config.state;
    return !step->instance->plan->lacks_feedback &&
           target_backend(&step->config.target)->has_costly_functions &&
           !compiler_coverage_problem(state->fuzz_target->compiler, &step->config.target, SOURCE_MATCHER) &&
           schedule_is_winning(&variant_state_of(step)->schedule, step->stage);
}

static void compile_step(Step *step)
{
    BatchPlan plan = {state_request(&step->config, COMPILE_COVERAGE), 16, on_result, step};
    /* A function's own convention and result count too. */
    if (step->stage == STAGE_GENERATE || step->stage == STAGE_MUTATE) {
        batch_compile(&plan, step->programs);
    } else {
        bundled_compile(&(BundledPlan){plan, variant_state_of(step)->failure_rates[step->stage], on_failure,
                                       is_scouting(step) ? choose_next_step : NULL},
                        step->programs);
    }
    reporter_count(step->reporter, &step->config, step->programs->len, step->instructions, step->invalid);
}

static void record_step(const Step *step, gint64 elapsed_us)
{
    VariantState *variant_state = variant_state_of(step);
    const TargetState *state = step->config.state;
    gint64 estimate_us = (step->instructions + 1) * COST_OF_INSTRUCTION + step->failures * COST_OF_FAILURE;
    schedule_record(&variant_state->schedule,
                    (StageRun){step->stage,
                               (double)(step->instance->runs < 0 ? elapsed_us : estimate_us) / G_USEC_PER_SEC,
                               step->gained, state_feature_count(state)});
    double *rate = &variant_state->failure_rates[step->stage];
    *rate = 0.5 * *rate + 0.5 * (double)(step->failures + step->invalid) / MAX(step->programs->len, 1);
}

/* Variants are drawn by the step, so steps must take about as long as each other. */
static guint batch_size(const Step *step)
{
    const Target *target = &step->config.target;
    bool is_slow =
        target_backend(target)->has_costly_functions &&
        compiler_coverage_problem(step->config.state->fuzz_target->compiler, target, SOURCE_MATCHER);
    guint size = is_slow ? MIN(batch_sizes[step->stage], SLOW_BATCH) : batch_sizes[step->stage];
    return step->instance->runs < 0 ? size : MIN(size, MAX(step->instance->runs / 100, RUNS_PER_BATCH));
}

/* Returns how many programs it ran, at most `limit`. */
static guint take_step(const Instance *instance, Reporter *reporter, LocalState *local, gint64 limit)
{
    gint64 start_us = g_get_monotonic_time();
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(guint));
    Step step = {instance,
                 reporter,
                 local,
                 builtin_choose_config(local->state, instance->random),
                 .programs = programs,
                 .forms = forms,
                 .parents = parents};
    VariantState *variant_state = variant_state_of(&step);
    variant_state->untried =
        variant_state->untried ? variant_state->untried : untried_new(instance, local->state);
    variant_state->schedule.is_blind = instance->plan->lacks_feedback;
    step.stage = schedule_choose(&variant_state->schedule, open_stages(&step));
    guint count = MIN(batch_size(&step), limit);
    if (step.stage == STAGE_TRY) {
        take_untried(&step, count);
    } else {
        bool is_unoptimized =
            local->state->varies_level && random_percent(instance->random, UNOPTIMIZED_PERCENT);
        step.config.target.level = is_unoptimized ? text_intern("0") : step.config.target.level;
        write_programs(&step, count);
    }
    compile_step(&step);
    record_step(&step, g_get_monotonic_time() - start_us);
    return programs->len;
}

GPtrArray *builtin_list_seeds(const Instance *instance, const TargetState *state)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < state->seeds->len; i++) {
        if (i % instance->plan->shard.count == instance->plan->shard.index &&
            i / instance->plan->shard.count % instance->plan->jobs == lane_index(instance->lane)) {
            g_ptr_array_add(programs, program_parse(state->seeds->pdata[i]));
        }
    }
    return programs;
}

static void run_seeds(const Instance *instance, Reporter *reporter, LocalState *local)
{
    TargetState *state = local->state;
    g_autoptr(GPtrArray) programs = builtin_list_seeds(instance, state);
    compile_step(&(Step){instance,
                         reporter,
                         local,
                         {state, 0, state->fuzz_target->target},
                         STAGE_MUTATE,
                         programs,
                         .is_seeding = true});
}

static void clear_local(gpointer data)
{
    LocalState *local = data;
    for (guint i = 0; i < local->state->variants->len; i++) {
        g_clear_pointer(&local->variant_states[i].untried, untried_free);
    }
    g_free(local->variant_states);
    queue_free(local->queue);
}

/* Whether coverage is still rising fast. */
static bool is_busy(const LocalState *local)
{
    const Schedule *schedule = &local->variant_states[0].schedule;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        /* The record of a stage that has closed is out of date. */
        if (schedule->lately[stage] > RECENT_S && schedule_is_winning(schedule, stage)) {
            return true;
        }
    }
    return false;
}

bool builtin_work(const Instance *instance, GError **error)
{
    g_autoptr(Reporter) reporter = reporter_new(instance->lane, instance->states, instance->runs < 0);
    g_autoptr(GArray) locals = g_array_new(FALSE, FALSE, sizeof(LocalState));
    g_array_set_clear_func(locals, clear_local);

    for (guint i = 0; i < instance->states->len; i++) {
        TargetState *state = instance->states->pdata[i];
        LocalState local = {state, g_new0(VariantState, state->variants->len), queue_new(state)};

        run_seeds(instance, reporter, &local);
        g_array_append_val(locals, local);
    }
    for (gint64 left = instance->runs >= 0 ? instance->runs : G_MAXINT64; left > 0;) {
        /* The target that has had the least goes next, so a slow one cannot starve the others. */
        LocalState *local = &g_array_index(locals, LocalState, lane_index(instance->lane) % locals->len);
        for (guint i = 0; i < locals->len; i++) {
            local = g_array_index(locals, LocalState, i).spent < local->spent
                        ? &g_array_index(locals, LocalState, i)
                        : local;
        }
        reporter_listen(reporter, is_busy(local));
        gint64 start_us = g_get_monotonic_time();
        guint runs = take_step(instance, reporter, local, left);

        left -= runs;
        local->spent += instance->runs >= 0 ? runs : g_get_monotonic_time() - start_us;
        if (!compiler_is_sound(local->state->fuzz_target->compiler, error)) {
            return false;
        }
    }
    reporter_finish(reporter);
    return true;
}
