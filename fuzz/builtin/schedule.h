/*
 * Shares a lane's time on one variant among the stages of making programs. Each stage has a standing share,
 * and more for as long as it wins coverage.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    STAGE_GENERATE, /* whole functions, with control flow and calls */
    STAGE_TRY,      /* each of the target's intrinsics alone */
    STAGE_SNIPPETS, /* a few operations on any types */

    STAGE_HAVOC,  /* mutants of the queue's snippets */
    STAGE_MUTATE, /* mutants of its other programs */
    STAGE_COUNT,
} Stage;

/* Starts out all zero, but for `is_blind`. */
typedef struct {
    bool is_blind;            /* the shares are fixed */
    unsigned covered;         /* features so far */
    double gain[STAGE_COUNT]; /* all three decay */
    double seconds[STAGE_COUNT];
    double lately[STAGE_COUNT]; /* seconds again, but they decay in the other stages' turns too */
} Schedule;

/* `open` has a bit for each stage that has something to do. */
Stage schedule_choose(const Schedule *schedule, unsigned open);
/* Whether the stage is untried, or has lately won coverage at more than a settled campaign's rate. */
bool schedule_is_winning(const Schedule *schedule, Stage stage);

typedef struct {
    Stage stage;
    double seconds;
    unsigned gained;  /* features */
    unsigned covered; /* in all */
} StageRun;

void schedule_record(Schedule *schedule, StageRun turn);
