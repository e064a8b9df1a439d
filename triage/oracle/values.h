/* The oracle `values`: whether the output, when run, computes what the IR allows. */
#pragma once

#include "codegen/compiler.h"
#include "values/subject.h"

enum {
    VALUES_MANY_INPUTS = 4096
};

char *values_find_obstacle(const Request *request);
/* With many inputs, or with a witness in the request, with its values and a few more. */
Outcome *values_examine(const Request *request, GBytes *module);
/*
 * An Outcome for each Program, from one run of the executor. They need not be known to compile. `inputs_each`
 * may be 0, to choose as above.
 */
GPtrArray *values_examine_each(const Request *request, const GPtrArray *programs, unsigned inputs_each);
/* Runs `substitute`, and compares it with what `program` means. */
Outcome *values_examine_substitute(const Request *request, const Program *program, const Program *substitute);
