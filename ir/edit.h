/* Changes to a Program that keep it well formed. */
#pragma once

#include "ir/program.h"

/* Replaces uses, by a table from name to text. Definitions keep their names. */
void edit_replace_uses(Program *program, Function *function, GHashTable *replacements);
void edit_replace_use(Program *program, Function *function, const char *name, const char *replacement);
/* The set of %names that the function's instructions mention. */
GHashTable *edit_used_names(const Function *function);
/* A number N from which on no name in the function ends in N or more. */
unsigned edit_first_free_number(const Function *function);
/* Adds a parameter called %aN, counting *number up. Returns the interned name. */
const char *edit_add_argument(Function *function, const Type *type, unsigned *number);

/* After terminators have changed: drops unreachable blocks, and the phi entries of edges that are gone. */
void edit_repair_flow(Program *program, Function *function);
/* Moves the instructions from `index` on to a new block after it. The old block is left without a terminator.
 */
Block *edit_split_block(Program *program, Function *function, Block *block, guint index, const char *label);
/* Joins each block to its only predecessor, where it is that one's only successor and has no phi. */
bool edit_merge_blocks(Program *program, Function *function);

/* Drops the entities that nothing mentions. Global variables stay if `keep_globals`. */
void edit_prune(Program *program, bool keep_globals);
/* Adds to `program` the entities of `from` that `text` needs; its functions are declared. */
void edit_import(Program *program, const Program *from, const char *text);
/* Gives plain names: %a0 to parameters, %v0 to values, bb0 to blocks, and @f to a lone function. */
void edit_tidy_names(Program *program);

/* Whether the calling convention forbids a result. */
bool edit_is_kernel(const Function *function);
