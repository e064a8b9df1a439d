/* Whose fault a failure is, found by experiment. docs/reference.md has the rules. */
#pragma once

#include "db/finding.h"
#include "generator/catalogue/catalogue.h"
#include "triage/judge/identity.h"

/* Remembers what it has learnt of each intrinsic. */
typedef struct Judge Judge;

Judge *judge_new(Compiler *compiler);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

/* Saves loading it again. The catalogue must outlive the judge. */
void judge_lend_catalogue(Judge *judge, Catalogue *catalogue);
/* Sets the case's verdict, needs and evidence. */
void judge_case(Judge *judge, const Failure *failure, const Culprit *culprit, Case *one);
