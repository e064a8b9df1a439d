/* The JSON that `list`, `show`, `check` and `sweep` print. Its fields are a contract: add, but never change.
 */
#pragma once

#include "db/cause.h"

/* target, operation, types, kind, verdict, needs, message, llc_args, llvm, fallback, evidence, pass */
json_t *fields_of_case(const Case *one);
/* For a ranked finding: those of its best case, with id, title, state, cause, rank and each occurrence. */
json_t *fields_of_finding(const Finding *finding);
/* {id, title, priority, reasons, state, verdict, findings, operations, types, targets, count} */
json_t *fields_of_cause(const Cause *cause);
/* The distinct ids of the findings' causes. */
json_t *fields_cause_ids(const GPtrArray *findings);

/* Prints to stdout. An array has one element a line, for grep and diff. */
void fields_print(const json_t *json);
