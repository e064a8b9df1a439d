/* Runs the expansions as a target would: compiled by its back end, on its executor. */
#pragma once

#include "codegen/compiler.h"

typedef struct {
    const char *operations; /* globs with commas between, where "llvm." may be left out; NULL for all */
    const char *types;      /* likewise */
    unsigned inputs;
} ExpansionChoice;

/* An array of {operation, types, status: ok, failed or skipped, detail}. NULL if the target has no executor.
 */
json_t *run_expansions(const Request *request, ExpansionChoice choice, GError **error);
