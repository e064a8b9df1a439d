/* The blocks of a function that lie in a catchpad or cleanuppad. A call there must name its funclet in an
 * operand bundle, or the back end deletes it; and the C API of LLVM 15 cannot make a bundle. */
#pragma once

#include "fallback/emitter.h"

typedef struct {
    void *tree;
} Funclets;

/* False if memory ran out. */
bool funclets_find(Funclets *funclets, Value function);
bool funclets_contain(const Funclets *funclets, Block block);
void funclets_clear(Funclets *funclets);
