/* The expansions that rearrange an operation. Their reference is the original IR, compiled for the host. */
#include "triage/values/check.h"

const Operation structural_operations[] = {
    {"llvm.ctpop", "T : T", "4xi32 3xi16"},
    {0},
};
