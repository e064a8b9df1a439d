/* Keeps programs that have compiled, to put them to a campaign's further oracles a batch at a time. */
#pragma once

#include "fuzz/state.h"
#include "triage/batch/batch.h"

typedef struct Recheck Recheck;
typedef void (*RecheckCallback)(const RunConfig *config, const Program *program, const Outcome *failure,
                                void *context);

Recheck *recheck_new(RecheckCallback on_failure, void *context);
void recheck_free(Recheck *recheck);

/* Copies the program if there is room. There is more for those that reached new coverage. */
void recheck_offer(Recheck *recheck, const RunConfig *config, const Program *program, bool is_novel);
/* Asks about the programs that have waited longest, if at least `least` share their flags. False if none do.
 */
bool recheck_run(Recheck *recheck, guint least);
