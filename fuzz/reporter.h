/* In a lane: turns the results of runs into events for the parent. Every engine reports through this. */
#pragma once

#include "base/pool.h"
#include "fuzz/state.h"

typedef struct Reporter Reporter;

/*
 * `states` is an array of TargetState, the lane's own copy. With `has_backlog`, a failure may
 * wait its turn to be reported, which depends on the clock.
 */
Reporter *reporter_new(Lane *lane, GPtrArray *states, bool has_backlog);
void reporter_free(Reporter *reporter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reporter, reporter_free)

/* Reduces, judges and reports a failure, and steers round it from now on. */
void reporter_failure(Reporter *reporter, const RunConfig *config, const Program *program,
                      const Outcome *outcome);
/*
 * Records the new features among `hits`, an array of CoverageHit, and returns how many there are. What
 * reached them is queued: a slice of the program where the instruction is known, or else all of it, as also
 * if `always`.
 */
unsigned reporter_success(Reporter *reporter, const RunConfig *config, const Program *program,
                          const GArray *hits, bool always);
void reporter_count(Reporter *reporter, const RunConfig *config, gint64 runs, gint64 instructions,
                    gint64 invalid);
/* At the end of a share of --runs: asks the further oracles about all that waits for them. */
void reporter_finish(Reporter *reporter);
/* Applies what the other lanes have learnt, and gives the backlog its share of the time: less if `is_busy`.
 */
void reporter_listen(Reporter *reporter, bool is_busy);
