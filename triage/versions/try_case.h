/* Tries one case on several LLVMs. */
#pragma once

#include "codegen/compiler.h"
#include "reports/versions.h"

/*
 * Compiles the IR in a fresh process. An LLVM that lacks its target, CPU, syntax or intrinsics gives
 * KIND_INVALID, with the reason as the message.
 */
Outcome *try_case(Compiler *compiler, const Target *target, const char *ir);
/* Adds to `results` the attempt of each Compiler. */
bool try_case_on_each(const GPtrArray *compilers, const Target *target, const char *ir, GPtrArray *results,
                      GError **error);
