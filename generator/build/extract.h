/* Functions of their own for single instructions, in a form that the back end accepts. */
#pragma once

#include "codegen/target/backend.h"
#include "ir/edit.h"

/* The type of a pointer to store results through. */
const Type *extract_result_pointer(const Backend *backend);
/* Ends the block with code that keeps the value alive: it is returned, or in a kernel stored. */
void extract_finish_with(Program *program, Function *function, Block *block, const Instruction *value,
                         const Backend *backend);

/* Has a function of one block load its vector parameters and store its result, instead of passing them. */
void extract_pass_in_memory(Program *program, Function *function, const Backend *backend);

/*
 * A program of the one instruction, whose registers have become parameters, and its constants too unless
 * `keep_constants`. `from` supplies what it mentions, and `parent`, if any, its function's attributes.
 */
Program *extract_instruction(const Program *from, const Function *parent, const Instruction *instruction,
                             const Backend *backend, bool keep_constants);
