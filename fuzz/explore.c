/*
 * Each step compiles one batch for one variant of one target, made in one of the rota's ways. Under --runs no
 * decision depends on the clock, so a campaign repeats.
 */
#include "fuzz/explore.h"

#include "codegen/text.h"
#include "fuzz/prospects.h"
#include "fuzz/rota.h"
#include "fuzz/trials.h"
#include "generator/random.h"
#include "triage/bulk.h"

#define RECENT_S 0.01

enum {
    UNOPTIMIZED_PERCENT = 15,
    SLOW_BATCH = 32,    /* where nothing is bundled, and each function is costly */
    PLAIN_PERCENT = 30, /* of whole functions */
    /* What stands in for the clock under --runs, in microseconds. */
    COST_OF_INSTRUCTION = 100,
    COST_OF_PLAIN_INSTRUCTION = 30,
    COST_OF_FAILURE = 10000,
    RUNS_PER_BATCH = 16, /* under --runs, so that a short campaign has turns for every way */
};

static const guint batch_sizes[WAY_COUNT] = {
    [WAY_GENERATE] = 8, [WAY_TRY] = 64,    [WAY_SNIPPETS] = 128,
    [WAY_PLAIN] = 16,   [WAY_TWIST] = 192, [WAY_MUTATE] = 8,
};

/* This lane's own state for one variant. */
typedef struct {
    Trials *trials; /* NULL until it is needed */
    Rota rota;
    double failure_rates[WAY_COUNT]; /* lately */
} Ground;

typedef struct {
    Arena *arena;
    Ground *grounds;
    Prospects *prospects;
    gint64 spent; /* microseconds, or under --runs, runs */
} Field;

typedef struct {
    const Shift *shift;
    Harvest *harvest;
    Field *field;
    Venue venue;
    Way way;
    GPtrArray *programs;
    GPtrArray *forms; /* for WAY_TRY, one for each program */
    GArray *parents;  /* for mutants, likewise: positions in the queue */
    bool is_seeding;
    gint64 instructions, invalid, failures, gained;
} Step;

static Ground *ground_of(const Step *step)
{
    return &step->field->grounds[step->venue.variant];
}

static void on_success(Step *step, const BatchResult *result)
{
    const Program *program = step->programs->pdata[result->index];
    unsigned gained = harvest_success(step->harvest, &step->venue, program, result->hits, step->is_seeding);
    step->instructions += program_instruction_count(program);
    step->gained += gained;
    if (step->way == WAY_TRY) {
        trials_note_success(ground_of(step)->trials, step->forms->pdata[result->index], gained);
    } else if (gained && step->parents && step->parents->len) {
        prospects_reward(step->field->prospects, g_array_index(step->parents, guint, result->index), gained);
    }
}

static void on_failure(const Program *program, const Outcome *failure, void *context)
{
    Step *step = context;
    if (failure->kind == KIND_INVALID) {
        step->invalid++;
    } else {
        step->failures++;
        harvest_failure(step->harvest, &step->venue, program, failure);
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
    Trials *trials = ground_of(step)->trials;
    const Steering *steering = ARENA_VARIANT(step->venue.arena, step->venue.variant)->steering;
    while (!trials_are_done(trials) && step->programs->len < count) {
        const Form *form = trials_take(trials, step->shift->random);
        g_autoptr(Program) program = form_program(form, target_backend(&step->venue.target), NULL);
        if (!steering_forbids(steering,
                              BLOCK_INSTRUCTION(FUNCTION_BLOCK(PROGRAM_FUNCTION(program, 0), 0), 0))) {
            g_ptr_array_add(step->programs, g_steal_pointer(&program));
            g_ptr_array_add(step->forms, (gpointer)form);
        }
    }
}

Program *explore_generate(Generator generator)
{
    generator.is_plain = random_percent(generator.random, PLAIN_PERCENT);
    return generator_program(&generator, 2 + random_below(generator.random, generator.is_plain ? 60 : 30));
}

/* Each entry is spliced with the one before. */
static void write_mutants(Step *step, const Generator *generator, guint count)
{
    Shelf shelf = {step->venue.variant, step->way == WAY_TWIST};
    g_autoptr(GArray) drawn = prospects_draw(step->field->prospects, shelf, generator->random, count);
    g_autoptr(Program) donor = NULL;
    for (guint i = 0; i < drawn->len; i++) {
        Program *entry = program_parse(ARENA_ENTRY(step->venue.arena, g_array_index(drawn, guint, i))->ir);
        g_autoptr(Program) mutant =
            (shelf.are_snippets ? generator_twist : generator_mutate)(generator, entry, donor);
        if (mutant && prospects_admit(step->field->prospects, shelf.variant, mutant)) {
            g_ptr_array_add(step->programs, g_steal_pointer(&mutant));
            g_array_append_val(step->parents, g_array_index(drawn, guint, i));
        }
        program_free(donor);
        donor = entry;
    }
}

static void write_programs(Step *step, guint count)
{
    Generator generator = {step->venue.arena->site->catalogue, step->shift->random,
                           ARENA_VARIANT(step->venue.arena, step->venue.variant)->steering,
                           trials_usable(ground_of(step)->trials), !step->shift->plan->lacks_feedback};
    if (step->way == WAY_TWIST || step->way == WAY_MUTATE) {
        write_mutants(step, &generator, count);
    } else if (step->way == WAY_SNIPPETS) {
        generator_snippets(&generator, count, step->programs);
    } else if (step->way == WAY_PLAIN) {
        generator_arithmetic(&generator, count, step->programs);
    }
    /* Also where there is nothing to mutate. */
    for (guint i = step->programs->len ? count : 0; i < MIN(count, batch_sizes[WAY_GENERATE]); i++) {
        g_ptr_array_add(step->programs, explore_generate(generator));
    }
}

static unsigned open_ways(const Step *step)
{
    unsigned mutating = 1U << WAY_TWIST | 1U << WAY_MUTATE;
    return (1U << WAY_COUNT) - 1 - (trials_are_done(ground_of(step)->trials) ? 1U << WAY_TRY : 0) -
           (step->shift->plan->lacks_feedback ? mutating : 0);
}

Venue explore_choose_venue(Arena *arena, GRand *random)
{
    Venue venue = {arena};
    for (guint i = 0, total = 0; i < arena->variants->len; i++) {
        total += ARENA_VARIANT(arena, i)->weight;
        venue.variant = random_below(random, total) < ARENA_VARIANT(arena, i)->weight ? i : venue.variant;
    }
    venue.target = ARENA_VARIANT(arena, venue.variant)->target;
    return venue;
}

/* What reaches nothing new in instruction selection is not worth the rest of the pipeline's time. */
static Sequel choose_sequel(guint index, const GArray *hits, void *context)
{
    const Step *step = context;
    for (guint i = 0; i < hits->len; i++) {
        guint32 feature = g_array_index(hits, CoverageHit, i).feature;
        if (feature < COVERAGE_MATCHER && !arena_has_covered(step->venue.arena, feature)) {
            /* An intrinsic that the CPU lacks may crash late, and take a bundle with it. */
            return step->way == WAY_TRY ? SEQUEL_ALONE : SEQUEL_BUNDLED;
        }
    }
    if (step->way == WAY_TRY) {
        return SEQUEL_BUNDLED;
    }
    steering_note_success(ARENA_VARIANT(step->venue.arena, step->venue.variant)->steering,
                          step->programs->pdata[index], false);
    return SEQUEL_NONE;
}

static bool is_scouting(const Step *step)
{
    const Arena *arena = step->venue.arena;
    return !step->shift->plan->lacks_feedback && target_backend(&step->venue.target)->has_costly_functions &&
           !compiler_probe_problem(arena->site->compiler, &step->venue.target) &&
           rota_is_winning(&ground_of(step)->rota, step->way);
}

static void compile_step(Step *step)
{
    BatchPlan plan = {
        step->venue.arena->site->compiler, &step->venue.target, COMPILE_COVERAGE, 16, on_result, step};
    /* A function's own convention and result count too. */
    if (step->way == WAY_GENERATE || step->way == WAY_MUTATE || step->way == WAY_PLAIN) {
        batch_compile(&plan, step->programs);
    } else {
        bulk_compile(&(BulkPlan){plan, ground_of(step)->failure_rates[step->way], on_failure,
                                 is_scouting(step) ? choose_sequel : NULL},
                     step->programs);
    }
    harvest_count(step->harvest, &step->venue, step->programs->len, step->instructions, step->invalid);
}

static void record_step(const Step *step, gint64 elapsed_us)
{
    Ground *ground = ground_of(step);
    const Arena *arena = step->venue.arena;
    gint64 estimate_us = (step->instructions + 1) *
                             (step->way == WAY_PLAIN ? COST_OF_PLAIN_INSTRUCTION : COST_OF_INSTRUCTION) +
                         step->failures * COST_OF_FAILURE;
    rota_record(&ground->rota,
                (Turn){step->way, (double)(step->shift->runs < 0 ? elapsed_us : estimate_us) / G_USEC_PER_SEC,
                       step->gained, arena->positions + arena->opcodes});
    double *rate = &ground->failure_rates[step->way];
    *rate = 0.5 * *rate + 0.5 * (double)(step->failures + step->invalid) / MAX(step->programs->len, 1);
}

/* Variants are drawn by the step, so steps must take about as long as each other. */
static guint batch_size(const Step *step)
{
    const Target *target = &step->venue.target;
    bool is_slow = target_backend(target)->has_costly_functions &&
                   compiler_probe_problem(step->venue.arena->site->compiler, target);
    guint size = is_slow ? MIN(batch_sizes[step->way], SLOW_BATCH) : batch_sizes[step->way];
    return step->shift->runs < 0 ? size : MIN(size, MAX(step->shift->runs / 100, RUNS_PER_BATCH));
}

/* Returns how many programs it ran, at most `limit`. */
static guint take_step(const Shift *shift, Harvest *harvest, Field *field, gint64 limit)
{
    gint64 start_us = g_get_monotonic_time();
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    g_autoptr(GArray) parents = g_array_new(FALSE, FALSE, sizeof(guint));
    Step step = {shift,
                 harvest,
                 field,
                 explore_choose_venue(field->arena, shift->random),
                 .programs = programs,
                 .forms = forms,
                 .parents = parents};
    Ground *ground = ground_of(&step);
    ground->trials = ground->trials ? ground->trials : trials_new(shift, field->arena);
    ground->rota.is_blind = shift->plan->lacks_feedback;
    step.way = rota_choose(&ground->rota, open_ways(&step));
    guint count = MIN(batch_size(&step), limit);
    if (step.way == WAY_TRY) {
        take_untried(&step, count);
    } else {
        bool is_unoptimized =
            field->arena->varies_level && random_percent(shift->random, UNOPTIMIZED_PERCENT);
        step.venue.target.level = is_unoptimized ? text_intern("0") : step.venue.target.level;
        write_programs(&step, count);
    }
    compile_step(&step);
    record_step(&step, g_get_monotonic_time() - start_us);
    return programs->len;
}

GPtrArray *explore_list_seeds(const Shift *shift, const Arena *arena)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < arena->seeds->len; i++) {
        if (i % shift->plan->shard.count == shift->plan->shard.index &&
            i / shift->plan->shard.count % shift->plan->jobs == lane_index(shift->lane)) {
            g_ptr_array_add(programs, program_parse(arena->seeds->pdata[i]));
        }
    }
    return programs;
}

static void run_seeds(const Shift *shift, Harvest *harvest, Field *field)
{
    Arena *arena = field->arena;
    g_autoptr(GPtrArray) programs = explore_list_seeds(shift, arena);
    compile_step(&(Step){
        shift, harvest, field, {arena, 0, arena->site->target}, WAY_MUTATE, programs, .is_seeding = true});
}

static void clear_field(gpointer data)
{
    Field *field = data;
    for (guint i = 0; i < field->arena->variants->len; i++) {
        g_clear_pointer(&field->grounds[i].trials, trials_free);
    }
    g_free(field->grounds);
    prospects_free(field->prospects);
}

/* Whether coverage is still rising fast. */
static bool is_busy(const Field *field)
{
    const Rota *rota = &field->grounds[0].rota;
    for (Way way = 0; way < WAY_COUNT; way++) {
        /* The record of a way that has closed is out of date. */
        if (rota->lately[way] > RECENT_S && rota_is_winning(rota, way)) {
            return true;
        }
    }
    return false;
}

bool explore_work(const Shift *shift, GError **error)
{
    g_autoptr(Harvest) harvest = harvest_new(shift->lane, shift->arenas, shift->runs < 0);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(Field));
    g_array_set_clear_func(fields, clear_field);

    for (guint i = 0; i < shift->arenas->len; i++) {
        Arena *arena = shift->arenas->pdata[i];
        Field field = {arena, g_new0(Ground, arena->variants->len), prospects_new(arena)};

        run_seeds(shift, harvest, &field);
        g_array_append_val(fields, field);
    }
    for (gint64 left = shift->runs >= 0 ? shift->runs : G_MAXINT64; left > 0;) {
        /* The target that has had the least goes next, so a slow one cannot starve the others. */
        Field *field = &g_array_index(fields, Field, lane_index(shift->lane) % fields->len);
        for (guint i = 0; i < fields->len; i++) {
            field = g_array_index(fields, Field, i).spent < field->spent ? &g_array_index(fields, Field, i)
                                                                         : field;
        }
        harvest_listen(harvest, is_busy(field));
        gint64 start_us = g_get_monotonic_time();
        guint runs = take_step(shift, harvest, field, left);

        left -= runs;
        field->spent += shift->runs >= 0 ? runs : g_get_monotonic_time() - start_us;
        if (!compiler_is_sound(field->arena->site->compiler, error)) {
            return false;
        }
    }
    return true;
}
