#include "fuzz/rota.h"

#include <math.h>

enum {
    WINNERS_SHARE = 500, /* divided among the ways by the square of their yields */
    LOSERS_SHARE = 10,   /* of each, so that it is seen when one starts to win */
    YIELD_MEMORY_S = 1,
    SHARE_MEMORY_S = 4,
};

/* Coverage is settled when a second adds less than this part of it. */
#define SETTLED_RATE 0.002

static const struct {
    double settled;
    double blind; /* with no feedback, there is no telling when it has settled */
} shares[WAY_COUNT] = {
    [WAY_GENERATE] = {9, 20}, [WAY_TRY] = {25, 100}, [WAY_SNIPPETS] = {4, 60},
    [WAY_PLAIN] = {75, 10},   [WAY_TWIST] = {9},     [WAY_MUTATE] = {3},
};

static double squared_yield(const Rota *rota, Way way)
{
    return rota->seconds[way] > 0 ? pow(rota->gain[way] / rota->seconds[way], 2) : 0;
}

/* The way that is furthest behind its share. */
Way rota_choose(const Rota *rota, unsigned open)
{
    double threshold = pow(SETTLED_RATE * (rota->covered + 1), 2);
    double total = threshold;
    for (Way way = 0; way < WAY_COUNT; way++) {
        total += open >> way & 1 ? squared_yield(rota, way) : 0;
    }
    Way chosen = WAY_GENERATE;
    double least = INFINITY;
    for (Way way = 0; way < WAY_COUNT; way++) {
        double share = rota->is_blind
                           ? shares[way].blind
                           : (shares[way].settled * threshold + (total - threshold) * LOSERS_SHARE +
                              WINNERS_SHARE * squared_yield(rota, way)) /
                                 total;
        if (open >> way & 1 && rota->lately[way] / share < least) {
            least = rota->lately[way] / share;
            chosen = way;
        }
    }
    return chosen;
}

bool rota_is_winning(const Rota *rota, Way way)
{
    return rota->gain[way] >= rota->seconds[way] * SETTLED_RATE * rota->covered;
}

void rota_record(Rota *rota, Turn turn)
{
    /* One hang must not bar a way for long. */
    turn.seconds = MIN(turn.seconds, YIELD_MEMORY_S);
    /* A way's first turns reach what any program would, and are soon forgotten. */
    double kept = MIN(exp(-turn.seconds / YIELD_MEMORY_S), 4 * rota->seconds[turn.way] / YIELD_MEMORY_S);
    rota->gain[turn.way] = kept * rota->gain[turn.way] + turn.gained;
    rota->seconds[turn.way] = kept * rota->seconds[turn.way] + turn.seconds;
    for (Way way = 0; way < WAY_COUNT; way++) {
        rota->lately[way] *= exp(-turn.seconds / SHARE_MEMORY_S);
    }
    rota->lately[turn.way] += turn.seconds;
    rota->covered = turn.covered;
}
