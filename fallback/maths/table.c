/* The elementary functions. */
#include "fallback/expansion.h"

const Expansion maths_expansions[] = {
    {0},
};
