#include "fuzz/builtin/schedule.h"

#include <math.h>

enum {
    WINNERS_SHARE = 500, /* divided among the stages by the square of their yields */
    LOSERS_SHARE = 10,   /* of each, so that it is seen when one starts to win */
    YIELD_MEMORY_S = 1,
    SHARE_MEMORY_S = 4,
};

/* Coverage is settled when a second adds less than this part of it. */
#define SETTLED_RATE 0.002

static const struct {
    double settled;
    double blind; /* with no feedback, there is no telling when it has settled */
} shares[STAGE_COUNT] = {
    [STAGE_GENERATE] = {36, 20}, [STAGE_TRY] = {25, 100}, [STAGE_SNIPPETS] = {16, 60},
    [STAGE_HAVOC] = {36},        [STAGE_MUTATE] = {12},
};

static double squared_yield(const Schedule *schedule, Stage stage)
{
    return schedule->seconds[stage] > 0 ? pow(schedule->gain[stage] / schedule->seconds[stage], 2) : 0;
}

/* The stage that is furthest behind its share. */
Stage schedule_choose(const Schedule *schedule, unsigned open)
{
    double threshold = pow(SETTLED_RATE * (schedule->covered + 1), 2);
    double total = threshold;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        total += open >> stage & 1 ? squared_yield(schedule, stage) : 0;
    }
    Stage chosen = STAGE_GENERATE;
    double least = INFINITY;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        double share = schedule->is_blind
                           ? shares[stage].blind
                           : (shares[stage].settled * threshold + (total - threshold) * LOSERS_SHARE +
                              WINNERS_SHARE * squared_yield(schedule, stage)) /
                                 total;
        if (open >> stage & 1 && schedule->lately[stage] / share < least) {
            least = schedule->lately[stage] / share;
            chosen = stage;
        }
    }
    return chosen;
}

bool schedule_is_winning(const Schedule *schedule, Stage stage)
{
    return schedule->gain[stage] >= schedule->seconds[stage] * SETTLED_RATE * schedule->covered;
}

void schedule_record(Schedule *schedule, StageRun turn)
{
    /* One hang must not bar a stage for long. */
    turn.seconds = MIN(turn.seconds, YIELD_MEMORY_S);
    /* A stage's first turns reach what any program would, and are soon forgotten. */
    double kept =
        MIN(exp(-turn.seconds / YIELD_MEMORY_S), 4 * schedule->seconds[turn.stage] / YIELD_MEMORY_S);
    schedule->gain[turn.stage] = kept * schedule->gain[turn.stage] + turn.gained;
    schedule->seconds[turn.stage] = kept * schedule->seconds[turn.stage] + turn.seconds;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        schedule->lately[stage] *= exp(-turn.seconds / SHARE_MEMORY_S);
    }
    schedule->lately[turn.stage] += turn.seconds;
    schedule->covered = turn.covered;
}
