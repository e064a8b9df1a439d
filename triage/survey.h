/* Tries one case on several LLVMs. */
#pragma once

#include "codegen/compiler.h"
#include "reports/versions.h"

/*
 * Adds to `results` what each Compiler does with the IR in a fresh process. One that lacks its target, CPU,
 * syntax or intrinsics gets KIND_INVALID, with the reason as the message.
 */
bool survey_case(const GPtrArray *compilers, const Target *target, const char *ir, GPtrArray *results,
                 GError **error);
