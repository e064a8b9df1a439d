/* Integer operations. */
#include "fallback/expansion.h"

const Expansion integer_expansions[] = {
    {0},
};
