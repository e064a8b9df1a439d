#include "fuzz/builtin/stages.h"

#include "codegen/target/machine.h"
#include "fuzz/seeds.h"
#include "generator/random.h"
#include "triage/versions/contrast.h"

enum {
    MATURE_RUNS = 4000, /* before them, anything reaches new patterns, and reading the tables does not pay */
};

VariantState *step_variant_state(const Step *step)
{
    return &step->local->variant_states[step->config.variant];
}

Untried *step_untried(const Step *step)
{
    return step->config.stage == STAGE_INTRINSICS ? step_variant_state(step)->intrinsics
                                                  : step_variant_state(step)->operations;
}

static void write_untried(Step *step, guint count)
{
    /* A target's intrinsic with odd immediates would mostly be refused. */
    GRand *spelling = step->config.stage == STAGE_INTRINSICS ? NULL : step->instance->random;
    while (!untried_are_done(step_untried(step)) && step->programs->len < count) {
        const Form *form = untried_take(step_untried(step), step->instance->random);
        g_autoptr(Program) program = form_program(form, target_backend(&step->config.target), spelling);
        const Instruction *operation = FIRST_INSTRUCTION(program);
        /* A type or an operation that has only failed is not worth a try on each of the others. */
        if (spelling ? steering_allows(step->generator.steering, operation, spelling)
                     : !steering_forbids(step->generator.steering, operation)) {
            g_ptr_array_add(step->programs, g_steal_pointer(&program));
            g_ptr_array_add(step->forms, (gpointer)form);
        }
    }
}

static void write_functions(Step *step, guint count)
{
    while (step->programs->len < count) {
        g_ptr_array_add(step->programs, generator_any_program(step->generator));
    }
}

static void write_dense(Step *step, guint count)
{
    while (step->programs->len < count) {
        g_ptr_array_add(step->programs, generator_dense_program(step->generator));
    }
}

/* Without vector registers, each lane is compiled by itself. */
static int short_vectors_first(const void *a, const void *b)
{
    return (((const Corner *)a)->form->result->count > 4) - (((const Corner *)b)->form->result->count > 4);
}

GArray *stages_share_corners(const Instance *instance, const TargetState *state)
{
    GArray *corners = generator_list_corners(state->fuzz_target->catalogue);
    for (guint i = corners->len; i-- > 0;) {
        if (!instance_has_share(instance, i) ||
            !aim_chooses_form(state->fuzz_target->aim, g_array_index(corners, Corner, i).form)) {
            g_array_remove_index_fast(corners, i);
        }
    }
    random_shuffle(instance->random, corners);
    g_array_sort(corners, short_vectors_first);
    return corners;
}

/* Steering guesses from like operations and like types. Here only what is sure to fail is left out. */
static Program *write_passed_over(const Step *step, const Corner *corner)
{
    const Form *form = corner->form;
    const Steering *steering = step->generator.steering;
    g_autoptr(Program) program =
        form_program(form, target_backend(&step->config.target), step->instance->random);
    if (steering_forbids(steering, FIRST_INSTRUCTION(program)) ||
        steering_forbids_type(steering, form->result) ||
        steering_forbids_type(steering, FORM_OPERAND(form, 0)->type)) {
        return NULL;
    }
    Generator unsteered = step->generator;
    unsteered.steering = NULL;
    return corner->has_constant ? generator_corner(&unsteered, corner) : g_steal_pointer(&program);
}

/* What fails on registers is then left out with constants. */
static int registers_first(const void *a, const void *b)
{
    return ((const Corner *)a)->has_constant - ((const Corner *)b)->has_constant;
}

static void write_grid(Step *step, guint count)
{
    const GArray *corners = step->local->corners;
    guint *next = &step_variant_state(step)->next_corner;
    GArray *passed_over = step_variant_state(step)->passed_over;
    /* It is tried only once, so at the level that has the combines. */
    step->config.target = STATE_VARIANT(step->config.state, step->config.variant)->target;
    while (step->programs->len < count && *next < corners->len + passed_over->len) {
        guint position = (*next)++;
        if (position == corners->len) {
            g_array_sort(passed_over, registers_first);
        }
        const Corner *corner = position < corners->len ? &g_array_index(corners, Corner, position) : NULL;
        Program *program =
            corner ? generator_corner(&step->generator, corner)
                   : write_passed_over(step, &g_array_index(passed_over, Corner, position - corners->len));
        if (program) {
            g_ptr_array_add(step->programs, program);
        } else if (corner) {
            g_array_append_vals(passed_over, corner, 1);
        }
    }
}

static void write_corners(Step *step, guint count)
{
    for (guint tries = 0; step->programs->len < count && tries < 10 * count; tries++) {
        g_autoptr(Program) corner = generator_corner(&step->generator, NULL);
        if (corner && queue_admit(step->local->queue, step->config.variant, corner)) {
            g_ptr_array_add(step->programs, g_steal_pointer(&corner));
        }
    }
}

static void write_globals(Step *step, guint count)
{
    while (step->programs->len < count) {
        g_ptr_array_add(step->programs, generator_globals(&step->generator));
    }
}

static void write_snippets(Step *step, guint count)
{
    generator_snippets(&step->generator, count, step->programs);
}

/* Each entry is spliced with the one before. */
static void write_mutants(Step *step, guint count)
{
    QueueFilter filter = {step->config.variant, step->config.stage == STAGE_HAVOC};
    g_autoptr(GArray) drawn = queue_draw(step->local->queue, filter, step->instance->random, count);
    g_autoptr(Program) donor = NULL;
    for (guint i = 0; i < drawn->len; i++) {
        Program *entry = program_parse(STATE_ENTRY(step->config.state, g_array_index(drawn, guint, i))->ir);
        g_autoptr(Program) mutant =
            (filter.are_snippets ? generator_havoc : generator_mutate)(&step->generator, entry, donor);
        if (mutant && queue_admit(step->local->queue, filter.variant, mutant)) {
            g_ptr_array_add(step->programs, g_steal_pointer(&mutant));
            g_array_append_val(step->parents, g_array_index(drawn, guint, i));
        }
        program_free(donor);
        donor = entry;
    }
}

/* Each is compiled as it is, before its mutants. */
static void write_real(Step *step, guint count)
{
    LocalState *local = step->local;
    local->real = local->real ? local->real : seeds_list_functions(local->state);
    for (guint i = 0; local->real->len && i < count; i++) {
        const Program *function = random_element(step->instance->random, local->real);
        const Program *donor = random_element(step->instance->random, local->real);
        g_ptr_array_add(step->programs, queue_admit(local->queue, step->config.variant, function)
                                            ? program_copy(function)
                                            : generator_mutate(&step->generator, function, donor));
    }
}

static void write_patterns(Step *step, guint count)
{
    unreached_write(step->config.stage == STAGE_CHANGES ? step->local->changed : step->local->unreached,
                    &step->config, count, step->programs);
}

static void ask_about_case(Step *step, const Saved *saved)
{
    Request request = state_request(&step->config, 0);
    request.oracles = saved->oracles;
    request.witness = saved->witness;
    g_autoptr(Outcome) outcome = oracle_ask(&request, saved->ir);
    if (kind_is_failure(outcome->kind) && contrast_passes(&request, saved->ir)) {
        g_autoptr(Program) program = program_parse(saved->ir);
        reporter_failure(step->reporter, &step->config, program, outcome);
    }
    step->work.runs++;
}

/* Those in a row that have the same flags. */
static void write_saved(Step *step, guint count)
{
    const GArray *all = step->config.state->saved;
    guint *next = &step->local->next_saved;
    state_visit(&step->config, &g_array_index(all, Saved, *next).target);
    bool is_known = machine_validate(step->config.state->fuzz_target->compiler, &step->config.target, NULL);
    for (; *next < all->len && count-- > 0; *next += step->instance->plan->jobs) {
        const Saved *saved = &g_array_index(all, Saved, *next);
        if (!target_same(&saved->target, &step->config.target)) {
            break;
        }
        if (is_known && saved->is_case) {
            ask_about_case(step, saved);
        } else if (is_known) {
            g_ptr_array_add(step->programs, program_parse(saved->ir));
        }
    }
}

const StageRow stages[STAGE_COUNT] = {
    [STAGE_OPERATIONS] = {write_untried, 64, true, true},
    [STAGE_FUNCTIONS] = {write_functions, 32},
    [STAGE_GRID] = {write_grid, 128, true},
    [STAGE_CORNERS] = {write_corners, 128, true},
    [STAGE_SNIPPETS] = {write_snippets, 128, true},
    [STAGE_INTRINSICS] = {write_untried, 64, true, true},
    [STAGE_GLOBALS] = {write_globals, 24},
    [STAGE_HAVOC] = {write_mutants, 160, true},
    [STAGE_MUTATE] = {write_mutants, 24},
    [STAGE_REAL] = {write_real, 12},
    [STAGE_PATTERNS] = {write_patterns, 96, true},
    [STAGE_CHANGES] = {write_patterns, 96, true},
    [STAGE_DENSE] = {write_dense, 48},
    [STAGE_SAVED] = {write_saved, 160, true, true},
};

unsigned stages_open(const Step *step)
{
    const VariantState *variant_state = step_variant_state(step);
    const GPtrArray *real = step->local->real;
    const TargetState *state = step->config.state;
    const Target *target = &step->config.target;
    bool is_blind = step->instance->plan->lacks_feedback;
    const bool is_closed[STAGE_COUNT] = {
        [STAGE_OPERATIONS] = untried_are_done(variant_state->operations),
        [STAGE_INTRINSICS] = untried_are_done(variant_state->intrinsics),
        [STAGE_GRID] =
            variant_state->next_corner == step->local->corners->len + variant_state->passed_over->len,
        [STAGE_GLOBALS] = state->fuzz_target->aimed,
        [STAGE_HAVOC] = is_blind,
        [STAGE_MUTATE] = is_blind,
        [STAGE_REAL] = real && !real->len,
        [STAGE_PATTERNS] =
            is_blind || state->runs < MATURE_RUNS || unreached_are_done(step->local->unreached, target),
        [STAGE_CHANGES] = !state->fuzz_target->contrast || unreached_are_done(step->local->changed, target),
        [STAGE_SAVED] = step->local->next_saved >= state->saved->len,
    };
    unsigned open = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        open |= (unsigned)!is_closed[stage] << stage;
    }
    return open;
}
