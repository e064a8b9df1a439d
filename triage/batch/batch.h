/* Compiles many programs, as many to a module as their failures allow, and tells how each one ended. */
#pragma once

#include "codegen/coverage/coverage.h"
#include "ir/program.h"
#include "triage/oracle/oracle.h"

typedef struct {
    guint index;
    const Outcome *failure; /* NULL if it compiled */
    /* Of CoverageHit. With COMPILE_COVERAGE: the features that it was the first in its module to reach. */
    const GArray *hits;
} BatchResult;

/* Returns false to stop the batch. */
typedef bool (*BatchCallback)(const BatchResult *result, void *context);

typedef struct {
    Request request;
    guint first_width; /* programs in the first module; it then adapts */
    BatchCallback callback;
    void *context;
    bool is_screening; /* results are hints: nothing is compiled twice to make sure of one */
    guint max_hangs;   /* after so many programs have hung, the rest get no result; 0 for no limit */
} BatchPlan;

/* A callback whose context is an array of Outcome, as long as the programs: it puts a copy of each failure
 * there. */
bool batch_keep_failure(const BatchResult *result, void *outcomes);
/* Results come in no fixed order. */
void batch_compile(const BatchPlan *plan, const GPtrArray *programs);
