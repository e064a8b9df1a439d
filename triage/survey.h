/* Tries one case on several LLVMs. */
#pragma once

#include "codegen/compiler.h"
#include "reports/versions.h"

/*
 * Compiles the IR in a fresh process. An LLVM that lacks its target, CPU, syntax or intrinsics gives
 * KIND_INVALID, with the reason as the message.
 */
Outcome *survey_attempt(Compiler *compiler, const Target *target, const char *ir);
/* Adds to `results` the attempt of each Compiler. */
bool survey_case(const GPtrArray *compilers, const Target *target, const char *ir, GPtrArray *results,
                 GError **error);
