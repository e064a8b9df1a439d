/* A bug report for LLVM's tracker, which GitHub will take. */
#pragma once

#include "db/cause.h"

typedef struct {
    const Cause *cause;
    const Finding *finding; /* the cause's lead, or the one finding that the report is about */
    bool is_of_cause;
    Case *one;             /* the reproducer; owned, as are the arrays */
    GPtrArray *results;    /* of the reproducer, as in versions.h */
    GStrv variants;        /* phrases that go on from "It compiles"; may be NULL */
    GPtrArray *relatives;  /* the cause's other instructions, as run; NULL if they were not */
    GPtrArray *operations; /* of those, but for the reproducer's; interned */
    GPtrArray *types;      /* likewise, for the reproducer's own operation */
    bool is_of_any_type;   /* it has the plainest types, and no others were found to compile */
    bool did_not_repeat;   /* an LLVM of the case's own version did not fail as stored */
} BugReport;

/* With a copy of the stored case and results. `finding` is NULL for a report on the whole cause. */
BugReport markdown_start(const Cause *cause, const Finding *finding);
void markdown_clear(BugReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BugReport, markdown_clear)

char *markdown_report(const BugReport *report);
