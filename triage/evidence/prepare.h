/* Runs what a bug report will claim. */
#pragma once

#include "codegen/compiler.h"
#include "reports/markdown.h"

/*
 * `compilers` is an array of Compiler. If one of the case's own version fails on it as it did, this reduces
 * the report's case and flags once more, and returns that compiler. Otherwise the stored case stays.
 */
Compiler *prepare_reproducer(BugReport *report, const GPtrArray *compilers);
/* Adds the versions and, given the compiler from above, the variants, the relatives and the C. */
bool prepare_evidence(BugReport *report, Compiler *own, const GPtrArray *compilers, GError **error);
