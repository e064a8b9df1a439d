/* Holds what a routine did against its trials, and describes the worst of it. */
#pragma once

#include "values/candidate.h"

/* Wrong code with its witness, or NULL. The routine has finished or trapped. */
Outcome *mismatch_find(const Candidate *candidate, const Routine *routine);
/* Lower for a graver signature. */
unsigned mismatch_rank(const char *signature);
