/* In a lane: turns the results of runs into events for the parent. Every engine works through this. */
#pragma once

#include "fuzz/budget.h"

typedef struct Reporter Reporter;

/* Without a share of --runs, a failure may wait its turn to be reported, and time is told by the clock. */
Reporter *reporter_new(const Instance *instance);
void reporter_free(Reporter *reporter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reporter, reporter_free)

Budget *reporter_budget(Reporter *reporter);

/*
 * Applies what the other lanes have learnt, and gives waiting failures and further oracles their turns. Then
 * tells where to compile next, and how many programs are left of the share; 0 once it is used up.
 */
gint64 reporter_next(Reporter *reporter, RunConfig *config);

/* Reduces, judges and reports a failure, and steers round it from now on. */
void reporter_failure(Reporter *reporter, const RunConfig *config, const Program *program,
                      const Outcome *outcome);
/*
 * Records the new features among `hits`, an array of CoverageHit, and returns how many of them are followed.
 * What reached those is queued: a slice of the program where the instruction is known, or else all of it, as
 * also for a seed.
 */
unsigned reporter_success(Reporter *reporter, const RunConfig *config, const Program *program,
                          const GArray *hits, bool is_seed);

/* What an engine has done since it last counted. */
typedef struct {
    gint64 runs;
    gint64 instructions; /* in the runs that compiled */
    gint64 invalid;
    gint64 failures;
    bool are_seeds; /* they are not part of the share */
} Work;

void reporter_count(Reporter *reporter, const RunConfig *config, Work work);
/* Whether features of that source guide the campaign. */
bool reporter_follows(const Reporter *reporter, CoverageSourceId source);
