/* Operations that LLVM compiles without complaint, but to code that gives wrong results. */
#pragma once

#include "codegen/compiler.h"

/* Those in the module: an array of {operation, type, problem, evidence, force}, the last for --force. */
json_t *miscompile_find(Compiler *compiler, const Target *target, const char *ir);
