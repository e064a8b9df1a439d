/*
 * Failures that wait to be reduced and judged. A campaign meets them faster than it can do that, so each kind
 * has a part of the time: large for what may be a new cause, and small for what is probably a known one.
 */
#pragma once

#include "fuzz/state.h"
#include "triage/failure.h"

typedef struct Backlog Backlog;

Backlog *backlog_new(void);
void backlog_free(Backlog *backlog);

/* Takes over `failure`. Of combinations with one symptom, only a few wait at a time. */
void backlog_add(Backlog *backlog, const RunConfig *config, Failure *failure);
/* NULL if all that waits has used up its part of the time so far. */
Failure *backlog_take(Backlog *backlog, RunConfig *config);
/* How long the last one that was taken has needed. */
void backlog_charge(Backlog *backlog, gint64 elapsed_us);
