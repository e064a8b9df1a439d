/*
 * Each step compiles one batch for one variant of one target, made in one of four ways: by trying target
 * intrinsics alone, by generating on any types or on plain ones, or by mutating the queue. A way gets steps
 * in proportion to the coverage that it has lately won. Under --runs no decision depends on the clock, so a
 * campaign repeats.
 */
#include "fuzz/explore.h"

#include "codegen/text.h"
#include "fuzz/harvest.h"
#include "generator/generator.h"
#include "generator/random.h"
#include "triage/batch.h"

#include <string.h>

enum {
    BATCH_PROGRAMS = 8,
    BATCH_TRIALS = 64,
    LONG_ENTRY_BYTES = 3000,
    UNOPTIMIZED_PERCENT = 15,
    PLAIN_PERCENT = 30, /* of the steps, once coverage has settled */
    /* What a step costs, in plain instructions compiled. */
    COST_OF_INSTRUCTION = 3, /* any other */
    COST_OF_FUNCTION = 12,
    COST_OF_FAILURE = 60,
};

typedef enum {
    WAY_TRY,
    WAY_GENERATE,
    WAY_PLAIN,
    WAY_MUTATE,
    WAY_COUNT,
} Way;

/* This lane's own state for one variant. Each lane tries a share of the target's intrinsics. */
typedef struct {
    GPtrArray *untried;
    GPtrArray *usable;
    double gain[WAY_COUNT]; /* both decay */
    double cost[WAY_COUNT];
    double failure_rate; /* of generated and mutated programs, lately */
} Ground;

typedef struct {
    Arena *arena;
    Ground *grounds;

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
    bool is_seeding;
    gint64 instructions, invalid, failures, gained;
} Step;

static Ground *ground_of(const Step *step)
{
    return &step->field->grounds[step->venue.variant];
}

typedef struct {
    const Form *form;
    double lateness;
} Ranked;

static int latest_first(const void *a, const void *b)
{
    double difference = ((const Ranked *)b)->lateness - ((const Ranked *)a)->lateness;
    return (difference > 0) - (difference < 0);
}

/* Variety first: an intrinsic's further forms come late, and so do the many members of a family such as
 * "image". */
GPtrArray *explore_list_untried(const Shift *shift, const Arena *arena)
{
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(Ranked));
    const GPtrArray *intrinsics = catalogue_intrinsics(arena->site->catalogue);
    g_autofree char *family = NULL;
    for (guint i = 0, members = 0; !shift->plan->lacks_target_intrinsics && i < intrinsics->len; i++) {
        const Intrinsic *intrinsic = intrinsics->pdata[i];
        g_autofree char *previous = family;
        family = text_capture(intrinsic->name, "^llvm\\.\\w+\\.(\\w+)");
        members = g_strcmp0(family, previous) == 0 ? members + 1 : 0;
        bool is_ours = intrinsic->is_target && i % shift->plan->jobs == lane_index(shift->lane);
        for (guint f = 0; is_ours && f < intrinsic->forms->len; f++) {
            Ranked entry = {intrinsic->forms->pdata[f],
                            (f + members / 12.0 + 1) * (0.5 + g_rand_double(shift->random))};
            g_array_append_val(ranked, entry);
        }
    }
    g_array_sort(ranked, latest_first);
    GPtrArray *forms = g_ptr_array_new();
    for (guint i = 0; i < ranked->len; i++) {
        g_ptr_array_add(forms, (gpointer)g_array_index(ranked, Ranked, i).form);
    }
    return forms;
}

static bool on_result(const BatchResult *result, void *context)
{
    Step *step = context;
    const Program *program = step->programs->pdata[result->index];
    const Form *form = step->way == WAY_TRY ? step->forms->pdata[result->index] : NULL;
    if (!result->failure) {
        step->instructions += program_instruction_count(program);
        step->gained +=
            harvest_success(step->harvest, &step->venue, program, result->features, step->is_seeding);
        if (form) {
            g_ptr_array_add(ground_of(step)->usable, (gpointer)form);
        }
    } else if (result->failure->kind == KIND_INVALID) {
        step->invalid++;
    } else {
        step->failures++;
        harvest_failure(step->harvest, &step->venue, program, result->failure);
    }
    return true;
}

static void take_untried(Step *step, guint count)
{
    GPtrArray *untried = ground_of(step)->untried;
    const Steering *steering = ARENA_VARIANT(step->venue.arena, step->venue.variant)->steering;
    while (untried->len && step->programs->len < count) {
        const Form *form = g_ptr_array_steal_index(untried, untried->len - 1);
        g_autoptr(Program) program = form_program(form, target_backend(&step->venue.target), NULL);
        if (!steering_forbids(steering,
                              BLOCK_INSTRUCTION(FUNCTION_BLOCK(PROGRAM_FUNCTION(program, 0), 0), 0))) {
            g_ptr_array_add(step->programs, g_steal_pointer(&program));
            g_ptr_array_add(step->forms, (gpointer)form);
        }
    }
}

/* Late entries are the ones that reached something rare. NULL if none is found for this variant. */
static Program *pick_entry(const Step *step)
{
    const Arena *arena = step->venue.arena;
    GRand *random = step->shift->random;
    for (int tries = 0; arena->queue->len && tries < 20; tries++) {
        guint one = random_below(random, arena->queue->len);
        guint other = random_below(random, arena->queue->len);
        bool is_later_short = strlen(ARENA_ENTRY(arena, MAX(one, other))->ir) < LONG_ENTRY_BYTES;
        const QueueEntry *entry = ARENA_ENTRY(arena, is_later_short ? MAX(one, other) : MIN(one, other));
        if (entry->variant == step->venue.variant) {
            return program_parse(entry->ir);
        }
    }
    return NULL;
}

static Program *generate(Generator generator, bool is_plain)
{
    generator.is_plain = is_plain;
    unsigned size =
        is_plain ? 20 + random_below(generator.random, 100) : 2 + random_below(generator.random, 30);
    return generator_program(&generator, size);
}

Program *explore_generate(Generator generator)
{
    return generate(generator, random_percent(generator.random, PLAIN_PERCENT));
}

static void write_programs(Step *step, guint count)
{
    GRand *random = step->shift->random;
    Generator generator = {step->venue.arena->site->catalogue, random,
                           ARENA_VARIANT(step->venue.arena, step->venue.variant)->steering,
                           ground_of(step)->usable, !step->shift->plan->lacks_feedback};
    g_autoptr(Program) donor = NULL;
    while (step->programs->len < count) {
        Program *entry = step->way == WAY_MUTATE ? pick_entry(step) : NULL;
        g_ptr_array_add(step->programs, entry ? generator_mutate(&generator, entry, donor)
                                              : generate(generator, step->way == WAY_PLAIN));
        program_free(donor);
        donor = entry;
    }
}

static Way choose_way(const Step *step)
{
    const Ground *ground = ground_of(step);
    GRand *random = step->shift->random;
    bool is_guided = !step->shift->plan->lacks_feedback;
    if (ground->cost[WAY_GENERATE] == 0) {
        return WAY_GENERATE;
    }
    /* Coverage is not all: long chains of common operations bring the combines that fail. */
    bool is_gaining =
        ground->untried->len || (is_guided && ground->gain[WAY_GENERATE] + ground->gain[WAY_MUTATE] > 10);
    if (random_percent(random, is_gaining ? PLAIN_PERCENT / 6 : PLAIN_PERCENT)) {
        return WAY_PLAIN;
    }
    Way chosen = WAY_GENERATE;
    double total = 0;
    for (Way way = WAY_TRY; way < WAY_COUNT; way++) {
        bool is_open = way == WAY_TRY ? ground->untried->len > 0
                                      : way != WAY_MUTATE || (is_guided && step->venue.arena->queue->len);
        /* A way that has not been tried looks promising. */
        double yield =
            is_guided && ground->cost[way] > 0 ? (ground->gain[way] + 5) / ground->cost[way] : 1000;
        yield *= yield;
        total += is_open ? yield : 0;
        chosen = is_open && g_rand_double(random) * total < yield ? way : chosen;
    }
    return chosen;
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

static void compile_step(Step *step)
{
    Compiler *compiler = step->venue.arena->site->compiler;
    /* A failure wastes the work on the functions before it, so the likelier it is, the smaller the module. */
    bool is_risky = step->way == WAY_GENERATE || step->way == WAY_MUTATE;
    guint width = is_risky ? 1 + (guint)(0.3 / (ground_of(step)->failure_rate + 0.01)) : BATCH_TRIALS;
    batch_compile(
        &(BatchPlan){compiler, &step->venue.target, COMPILE_COVERAGE, width, on_result, step, width},
        step->programs);
    harvest_count(step->harvest, &step->venue, step->programs->len, step->instructions, step->invalid);
}

/* Returns how many programs it ran, at most `limit`. */
static guint take_step(const Shift *shift, Harvest *harvest, Field *field, gint64 limit)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    Step step = {shift,
                 harvest,
                 field,
                 explore_choose_venue(field->arena, shift->random),
                 .programs = programs,
                 .forms = forms};
    Ground *ground = ground_of(&step);
    ground->untried = ground->untried ? ground->untried : explore_list_untried(shift, field->arena);
    step.way = choose_way(&step);
    if (step.way == WAY_TRY) {
        take_untried(&step, MIN(BATCH_TRIALS, limit));
    } else {
        bool is_unoptimized =
            field->arena->varies_level && random_percent(shift->random, UNOPTIMIZED_PERCENT);
        step.venue.target.level = is_unoptimized ? text_intern("0") : step.venue.target.level;
        write_programs(&step, MIN(BATCH_PROGRAMS, limit));
    }
    compile_step(&step);
    gint64 cost = step.instructions * (step.way == WAY_PLAIN ? 1 : COST_OF_INSTRUCTION) +
                  COST_OF_FUNCTION * programs->len + COST_OF_FAILURE * step.failures;
    ground->gain[step.way] = 0.5 * ground->gain[step.way] + (double)step.gained;
    ground->cost[step.way] = 0.5 * ground->cost[step.way] + (double)cost;
    if (step.way == WAY_GENERATE || step.way == WAY_MUTATE) {
        ground->failure_rate = 0.7 * ground->failure_rate + 0.3 * (double)step.failures / programs->len;
    }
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
        g_clear_pointer(&field->grounds[i].untried, g_ptr_array_unref);
        g_ptr_array_unref(field->grounds[i].usable);
    }
    g_free(field->grounds);
}

bool explore_work(const Shift *shift, GError **error)
{
    g_autoptr(Harvest) harvest = harvest_new(shift->lane, shift->arenas, shift->runs < 0);
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(Field));
    g_array_set_clear_func(fields, clear_field);

    for (guint i = 0; i < shift->arenas->len; i++) {
        Arena *arena = shift->arenas->pdata[i];
        Field field = {arena, g_new0(Ground, arena->variants->len)};
        for (guint v = 0; v < arena->variants->len; v++) {
            field.grounds[v].usable = g_ptr_array_new();
        }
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
        harvest_listen(harvest);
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
