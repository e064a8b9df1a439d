/* Tries stored findings on other LLVMs. */
#pragma once

#include "db/findings.h"

/*
 * Records what each Compiler does with the finding's best case, in the finding and in the store. There, an
 * open finding counts as fixed if an LLVM newer than all on which it fails compiles every one of its cases.
 * The finding must be ranked; if its example lacks trials, it gets them.
 */
bool retry_finding(Store *store, Finding *finding, const GPtrArray *compilers, GError **error);
