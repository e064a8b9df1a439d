/* The bit-exact floating-point operations. */
#include "fallback/expansion.h"

const Expansion exact_expansions[] = {
    {0},
};
