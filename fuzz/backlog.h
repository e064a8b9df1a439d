/*
 * Failures that wait to be reduced and judged. A young campaign meets them faster than it can do that, so the
 * most telling get most time: a generic operation's first failure, combinations, target intrinsics, further
 * types.
 */
#pragma once

#include "fuzz/state.h"
#include "triage/failure.h"

typedef struct Backlog Backlog;

Backlog *backlog_new(void);
void backlog_free(Backlog *backlog);

/* Takes over `failure`. Of combinations with one symptom, only one waits at a time. */
void backlog_add(Backlog *backlog, const RunConfig *config, Failure *failure);
/* NULL if it is empty. If `is_busy`, only the first two kinds are given out, and no hangs, which take
 * seconds. */
Failure *backlog_take(Backlog *backlog, bool is_busy, RunConfig *config);
/* How long the last one that was taken has needed. */
void backlog_charge(Backlog *backlog, gint64 elapsed_us);
