/* Says where a case fails and where it compiles. A list of results is an array of Result, oldest LLVM first.
 */
#pragma once

#include "db/finding.h"

GPtrArray *versions_new(void);
/* Replaces that version's result, if there is one. KIND_INVALID means that it cannot take the case. */
void versions_add(GPtrArray *results, const char *version, FailureKind kind, const char *message);

/* The oldest result from which on the case only compiles, if it failed before that. Or NULL. */
const Result *versions_fix(const GPtrArray *results);
/* "fails on 15 and 16, fixed in 19"; "" for no results. */
char *versions_sentence(const GPtrArray *results);
/* {version: kind} */
json_t *versions_json(const GPtrArray *results);
