/* Finds every function of a module that compiles to wrong code. */
#pragma once

#include "triage/check/all_failures.h"

/*
 * Runs each function that can be run, and of the others each operation alone. Returns lines on what was run,
 * or NULL with the reason in *obstacle if nothing could be. The caller frees both.
 */
char *wrong_functions_find(const Request *request, const Program *module, FaultCallback callback,
                           void *context, char **obstacle);
