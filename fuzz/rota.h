/*
 * Shares a lane's time on one variant among the ways of making programs. Each way has a standing share, and
 * more for as long as it wins coverage.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    WAY_GENERATE, /* whole functions, with control flow and calls */
    WAY_TRY,      /* each of the target's intrinsics alone */
    WAY_SNIPPETS, /* a few operations on any types */
    WAY_PLAIN,    /* arithmetic on common scalars, which compiles fast and has the most combines */
    WAY_TWIST,    /* mutants of the queue's snippets */
    WAY_MUTATE,   /* mutants of its other programs */
    WAY_COUNT,
} Way;

/* Starts out all zero, but for `is_blind`. */
typedef struct {
    bool is_blind;          /* the shares are fixed */
    unsigned covered;       /* features so far */
    double gain[WAY_COUNT]; /* all three decay */
    double seconds[WAY_COUNT];
    double lately[WAY_COUNT]; /* seconds again, but they decay in the other ways' turns too */
} Rota;

/* `open` has a bit for each way that has something to do. */
Way rota_choose(const Rota *rota, unsigned open);
/* Whether the way is untried, or has lately won coverage at more than a settled campaign's rate. */
bool rota_is_winning(const Rota *rota, Way way);

typedef struct {
    Way way;
    double seconds;
    unsigned gained;  /* features */
    unsigned covered; /* in all */
} Turn;

void rota_record(Rota *rota, Turn turn);
