/*
 * Compiles programs by the thousand. Snippets are bundled, many to a function, and only those of a bundle
 * that fails are compiled as they are. So a failure is always a program's own, while a success may be its
 * bundle's.
 */
#pragma once

#include "triage/batch/batch.h"

/* In the hits of a bundle's first member: a feature that the bundle reached, nobody knows where. */
#define BUNDLED_NO_FUNCTION G_MAXUINT32

typedef enum {
    NEXT_BUNDLED,
    NEXT_ALONE,
    NEXT_NONE, /* it gets no result */
} NextStep;

typedef struct {
    BatchPlan batch;
    double failure_rate; /* the share of the programs that is expected to fail */
    /* Told of a bundle that fails although each of its members compiles. May be NULL. */
    void (*on_combination)(const Program *bundle, const Outcome *failure, void *context);
    /*
     * Where functions are costly, programs are screened. Given the hits of one that has passed, this tells
     * how to go on with it. NULL always bundles.
     */
    NextStep (*choose_next_step)(guint index, const GArray *hits, void *context);
} BundledPlan;

/* Results come in no fixed order, and the callback cannot stop them. */
void bundled_compile(const BundledPlan *plan, const GPtrArray *programs);
