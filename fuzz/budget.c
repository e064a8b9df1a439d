#include "fuzz/budget.h"

#include "base/text.h"
#include "fuzz/schedule.h"
#include "generator/random.h"

enum {
    COMPILE_WEIGHT = 72,
    NAMED_FACTOR = 16,        /* for the weight of an oracle that the user has asked for by name */
    GPU_INTRINSIC_FACTOR = 6, /* every kernel calls some, and they are most of such a back end */
    UNOPTIMIZED_PERCENT = 15,
};

#define MAX_LEAD 4.0
#define MAX_ORACLE_LEAD 1.5 /* what they find cannot be found otherwise, so none may crowd out the rest */
#define FIXES_WEIGHT 0.2    /* beside the search for regressions */
#define AHEAD 1.2
#define WINNING_RATE 0.02 /* gain in a second, over the positions so far */

static const struct {
    const char *name;
    double weight;
} stage_rows[STAGE_COUNT] = {
    [STAGE_OPERATIONS] = {"operations", 60},
    [STAGE_FUNCTIONS] = {"functions", 36},
    [STAGE_DENSE] = {"dense", 44},
    [STAGE_GRID] = {"grid", 150},
    [STAGE_CORNERS] = {"corners", 24},
    [STAGE_SNIPPETS] = {"snippets", 12},
    [STAGE_INTRINSICS] = {"intrinsics", 6},
    [STAGE_GLOBALS] = {"globals", 2},
    [STAGE_HAVOC] = {"havoc", 12},
    [STAGE_MUTATE] = {"mutate", 12},
    [STAGE_REAL] = {"real", 4},
    [STAGE_PATTERNS] = {"patterns", 24},
    [STAGE_CHANGES] = {"changes", 100},
    [STAGE_SAVED] = {"saved", 200},
};

typedef struct {
    Schedule oracles;
    Schedule stages;
    Schedule variants[1 + ORACLE_COUNT];
} TargetBudget;

struct Budget {
    GRand *random;
    Schedule targets;
    TargetBudget *parts;
    const GPtrArray *states;
};

static TargetBudget new_part(const TargetState *state, bool is_blind)
{
    TargetBudget part = {schedule_new(1 + ORACLE_COUNT, is_blind ? 0 : MAX_ORACLE_LEAD),
                         schedule_new(STAGE_COUNT, is_blind ? 0 : MAX_LEAD)};
    for (guint i = 0; i <= ORACLE_COUNT; i++) {
        part.oracles.arms[i].weight =
            i ? oracle_weight(i - 1) * (state->fuzz_target->names_oracles ? NAMED_FACTOR : 1)
              : COMPILE_WEIGHT;
        part.variants[i] = schedule_new(state->visitor, is_blind ? 0 : MAX_LEAD);
        for (guint v = 0; v < state->visitor; v++) {
            part.variants[i].arms[v].weight = STATE_VARIANT(state, v)->weight;
        }
    }
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        part.stages.arms[stage].weight = stage_rows[stage].weight;
    }
    part.stages.arms[STAGE_INTRINSICS].weight *=
        target_backend(&state->fuzz_target->target)->is_gpu ? GPU_INTRINSIC_FACTOR : 1;
    return part;
}

Budget *budget_new(const Instance *instance)
{
    const GPtrArray *states = instance->states;
    bool is_blind = instance->plan->lacks_feedback;
    Budget budget = {instance->random, schedule_new(states->len, is_blind ? 0 : MAX_LEAD),
                     g_new(TargetBudget, states->len), states};
    for (guint i = 0; i < states->len; i++) {
        budget.parts[i] = new_part(states->pdata[i], is_blind);
        budget.targets.arms[i].weight =
            ((const TargetState *)states->pdata[i])->fuzz_target->seeks_fixes ? FIXES_WEIGHT : 1;
        /* Lanes start on different targets. */
        budget.targets.arms[i].pass =
            1e-9 * ((i + states->len - lane_index(instance->lane) % states->len) % states->len);
    }
    return g_memdup2(&budget, sizeof budget);
}

void budget_free(Budget *budget)
{
    for (TargetBudget *part = budget->parts; part < budget->parts + budget->targets.count; part++) {
        schedule_clear(&part->oracles);
        schedule_clear(&part->stages);
        for (guint i = 0; i <= ORACLE_COUNT; i++) {
            schedule_clear(&part->variants[i]);
        }
    }
    schedule_clear(&budget->targets);
    g_free(budget->parts);
    g_free(budget);
}

TargetState *budget_choose_target(Budget *budget)
{
    return budget->states->pdata[schedule_choose(&budget->targets)];
}

static guint choose_among(Schedule *schedule, unsigned open)
{
    for (guint i = 0; i < schedule->count; i++) {
        schedule->arms[i].is_closed = !(open >> i & 1);
    }
    return schedule_choose(schedule);
}

guint budget_choose_oracle(Budget *budget, const TargetState *state, unsigned open_oracles)
{
    return choose_among(&budget->parts[state->index].oracles, open_oracles << 1 | 1);
}

Stage budget_choose_stage(Budget *budget, const TargetState *state, unsigned open_stages)
{
    return choose_among(&budget->parts[state->index].stages, open_stages);
}

RunConfig budget_choose_config(Budget *budget, TargetState *state, guint oracle)
{
    guint variant = schedule_choose(&budget->parts[state->index].variants[oracle]);
    RunConfig config = {state, variant, STATE_VARIANT(state, variant)->target, oracle};
    if (state->varies_level && random_percent(budget->random, UNOPTIMIZED_PERCENT)) {
        config.target.level = text_intern("0");
    }
    return config;
}

static void tell_each(Budget *budget, const RunConfig *config, void (*tell)(Schedule *, guint, double),
                      double amount)
{
    TargetBudget *part = &budget->parts[config->state->index];
    tell(&budget->targets, config->state->index, amount);
    tell(&part->oracles, config->oracle, amount);
    if (config->variant != config->state->visitor) {
        tell(&part->variants[config->oracle], config->variant, amount);
    }
    if (!config->oracle) {
        tell(&part->stages, config->stage, amount);
    }
}

const char *budget_arm_name(const RunConfig *config)
{
    return config->oracle ? oracle_name(config->oracle - 1) : stage_rows[config->stage].name;
}

void budget_charge(Budget *budget, const RunConfig *config, double seconds)
{
    tell_each(budget, config, schedule_charge, seconds);
}

void budget_reward(Budget *budget, const RunConfig *config, double gain)
{
    tell_each(budget, config, schedule_reward, gain);
    if (config->parent) {
        STATE_ENTRY(config->state, config->parent - 1)->new_gain += (float)gain;
    }
}

bool budget_is_ahead(const Budget *budget, const TargetState *state)
{
    return budget->targets.arms[state->index].pass > AHEAD * budget->targets.pass;
}

bool budget_is_winning(const Budget *budget, const RunConfig *config)
{
    return schedule_rate(&budget->parts[config->state->index].stages, config->stage) >=
           WINNING_RATE * config->state->counts[SOURCE_MATCHER];
}
