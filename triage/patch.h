/*
 * Takes instructions out of a program without letting the code around them fold: a stand-in stores the
 * operands to a global and loads the result from one, both volatile. Signatures and names stay.
 */
#pragma once

#include "codegen/compiler.h"
#include "generator/program.h"

/* The names of those globals start so. */
#define PATCHER_SINK "@triage_sink"

typedef struct Patcher Patcher;

/* It works on `module` and on programs that share its instructions. All arguments are borrowed. */
Patcher *patcher_new(Compiler *compiler, const Target *target, const Program *module);
void patcher_free(Patcher *patcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patcher, patcher_free)

bool patcher_can_remove(const Instruction *instruction);
/* Whether anything with an effect depends on the instruction. */
bool patcher_is_live(const Patcher *patcher, const Instruction *instruction);
/* A copy of the program with a stand-in for each Instruction in the set `removed`, and a declaration for each
 * Entity. */
Program *patcher_apply(Patcher *patcher, const Program *program, GHashTable *removed);
