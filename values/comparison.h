/* compare_subjects() with an executor that is already believed, or that is being put to the test. */
#pragma once

#include "values/execute/executor.h"
#include "values/reference/rules.h"
#include "values/subject.h"

typedef struct {
    Executor *executor;
    Rules rules;
    Request request;      /* that compiles for the executor */
    GHashTable *controls; /* from a control's text to whether it passed; NULL to run none */
} Comparison;

GPtrArray *comparison_run(const Comparison *comparison, const GArray *subjects, unsigned inputs_each);
/* KIND_INVALID, for a subject of which nothing was tried. */
Outcome *comparison_refusal(const char *reason);
