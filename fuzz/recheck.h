/* Keeps programs that have compiled, to put them to a campaign's further oracles a batch at a time. */
#pragma once

#include "fuzz/state.h"

typedef struct Recheck Recheck;

typedef void (*FailureCallback)(const RunConfig *config, const Program *program, const Outcome *failure,
                                void *context);

Recheck *recheck_new(GRand *random, FailureCallback on_failure, void *context);
void recheck_free(Recheck *recheck);

/* Copies the program for each oracle that has room. There is more for those that reached new coverage. */
void recheck_offer(Recheck *recheck, const RunConfig *config, const Program *program, bool is_novel);
/* The oracles, as in a Request, for which at least `least` programs with the same flags wait. */
unsigned recheck_waiting(const Recheck *recheck, const TargetState *state, guint least);
/* Asks one of those about its fullest batch, and returns how many programs that had. Sets the config's
 * variant. */
guint recheck_run(Recheck *recheck, RunConfig *config);
