/* From a failing program to a Case: confirmed in a fresh child, reduced, named and judged. */
#pragma once

#include "generator/steering.h"
#include "triage/judge/verdict.h"
#include "triage/reduce/reduce.h"

/* Remembers its cases, so that it does the slow steps once for each cause. */
typedef struct Investigator Investigator;

Investigator *investigator_new(Compiler *compiler, ReduceOptions options);
void investigator_free(Investigator *investigator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Investigator, investigator_free)

Judge *investigator_judge(Investigator *investigator);

/*
 * Lends a table from identity_fold_key() to a finding's id. An operation that merely runs into a failure
 * listed there is then counted under that finding, and gets none of its own.
 */
void investigator_fold_into(Investigator *investigator, GHashTable *findings);

/* From now on a bug's case comes with the trials that rank it. */
void investigator_run_trials(Investigator *investigator);

/* The parts live until the investigator's next call. */
typedef struct {
    const char *id;
    const Case *one;      /* NULL if it was folded */
    const GArray *traits; /* to blame, as steering.h defines them */
    bool is_repeat;       /* this very case was returned before */
    const Case
        *example; /* of an operation that is folded for the first time, with the finding's id; or NULL */
} Investigation;

/* A program of several operations is taken for a combination: call isolate_culprit() first. */
Investigation investigate(Investigator *investigator, const Request *request, const Program *program,
                          const Outcome *outcome);

/* The steps, for a caller that keeps no memory. Both change the failure. */
/* Reduces and confirms. False if the failure does not repeat in a fresh child. */
bool investigate_reduce(Failure *failure, ReduceOptions options);
/* Without an id, a title or a verdict. */
Case *investigate_case_of(const Failure *failure, const Culprit *culprit);
/* Names and judges a reduced failure. */
Case *investigate_describe(Judge *judge, const Failure *failure, bool is_flaky);
