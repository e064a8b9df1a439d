/* The JSON that `list`, `show`, `check` and `sweep` print. Its fields are a contract: add, but never change.
 */
#pragma once

#include "db/finding.h"

/* target, operation, types, kind, verdict, needs, message, llc_args, llvm, fallback, evidence, pass */
json_t *fields_of_case(const Case *one);
/* Those of its best case, with id, title, state, count, flaky and versions, and each occurrence. */
json_t *fields_of_finding(const Finding *finding);

/* Prints to stdout. An array has one element a line, for grep and diff. */
void fields_print(const json_t *json);
