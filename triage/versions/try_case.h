/* Tries one case on several LLVMs. */
#pragma once

#include "reports/versions.h"
#include "triage/oracle/oracle.h"

/*
 * Asks the case's oracle, in a fresh process. An LLVM that lacks its target, CPU, syntax or intrinsics gives
 * KIND_INVALID, with the reason as the message.
 */
Outcome *try_case(Compiler *compiler, const Case *one);
/* For a campaign, in a tenth of the time. If that runs out, only a case that is known to hang has its answer.
 */
Outcome *try_case_soon(Compiler *compiler, const Case *one);
/* Adds to `results` the attempt of each Compiler. */
bool try_case_on_each(const GPtrArray *compilers, const Case *one, GPtrArray *results, GError **error);
