/* Runs programs as the back end compiled them, and compares what they compute with what the IR allows. */
#pragma once

#include "codegen/compiler.h"
#include "values/subject.h"

/*
 * An Outcome for each Subject: KIND_OK; KIND_WRONG_CODE, with its function and witness; the way in which it
 * fails to compile; or KIND_INVALID with the reason why none of its functions could be tried. For the first
 * two the result is {executor, tried: COUNT, skipped: [{function, reason}]}, and under a limit on passes it
 * has the `last_pass` that ran.
 */
GPtrArray *compare_subjects(const Request *request, const GArray *subjects, unsigned inputs_each);

/* Why the request's executor is missing or fails its self-test, or NULL. Interned. */
const char *compare_find_obstacle(const Request *request);
/* Whether the reference says what the operation, as an Instruction names it, computes. */
bool compare_knows_operation(const char *operation);
bool compare_knows_type(const Type *type);
