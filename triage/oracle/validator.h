/* The oracle `validator`: whether the tool that would read the output next, ptxas or spirv-val, accepts it.
 */
#pragma once

#include "codegen/compiler.h"

bool validator_applies(const Target *target);
char *validator_find_obstacle(const Request *request);
/* A tool that lacks the CPU, the version or an extension gives no answer. */
Outcome *validator_examine(const Request *request, GBytes *module);
