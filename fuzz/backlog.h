/*
 * Operations that have failed alone and wait to be reduced and judged. A young campaign meets them faster
 * than it can do that, so the most telling go first: a generic operation's first failure, then target
 * intrinsics, then further types.
 */
#pragma once

#include "fuzz/harvest.h"
#include "triage/failure.h"

typedef struct Backlog Backlog;

Backlog *backlog_new(void);
void backlog_free(Backlog *backlog);

/* Takes over `failure`, whose program is one operation. */
void backlog_add(Backlog *backlog, const Venue *venue, Failure *failure);
/* NULL if it is empty. */
Failure *backlog_take(Backlog *backlog, Venue *venue);
