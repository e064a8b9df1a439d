/* Runs programs as the back end compiled them, and compares what they compute with what the IR allows. */
#pragma once

#include "codegen/compiler.h"
#include "ir/program.h"

#define ORACLE_VALUES "values"

/* The signatures of wrong code, gravest first. */
#define WRONG_RESULT "wrong result"
#define WRONG_STORE "stray store"
#define WRONG_TRAP "trap"
#define WRONG_NAN "wrong NaN" /* only a NaN's bits differ, or it takes a signalling NaN */

typedef struct {
    const Program *program; /* each of its functions that no other calls is tried */
    /* If set, this is compiled and run in the program's place. It has the same functions, perhaps with
     * helpers, and its elementary functions must be within 1 ULP. */
    const Program *substitute;
    const json_t
        *witness; /* of the failure that it was reduced from, whose values are tried first; or NULL */
} Subject;

/*
 * An Outcome for each Subject: KIND_OK; KIND_WRONG_CODE, with its function and witness; the way in which it
 * fails to compile; or KIND_INVALID with the reason why none of its functions could be tried. For the first
 * two the result is {tried: COUNT, skipped: [{function, reason}]}.
 */
GPtrArray *compare_subjects(const Request *request, const GArray *subjects, unsigned inputs_each);

/* Why the request's executor is missing or fails its self-test, or NULL. Interned. */
const char *compare_find_obstacle(const Request *request);
/* Whether the reference says what the operation, as an Instruction names it, computes. */
bool compare_knows_operation(const char *operation);
bool compare_knows_type(const Type *type);
