/*
 * Inside a worker: ties a node of the SelectionDAG to the IR instruction that it came from. Each instruction
 * is marked with a debug location whose line is its number, and LLVM hands that on to the nodes.
 */
#pragma once

#include "codegen/llvm.h"

/* The file of those debug locations, as LLVM's errors print it. */
#define DEBUGIFY_FILE "triage-mark"

/* Numbers each function's instructions from 1. Leaves alone lone operations and modules with debug
 * information.
 */
void debugify_apply(LLVMModuleRef module);

/* Finds where a node keeps its location, given nodes of the module that was marked last. */
void debugify_study_node(const void *node);
bool debugify_can_be_read(void);
/* The number of the node's instruction, or 0. */
unsigned debugify_read(const void *node);
/*
 * The instruction that LLVM seems to be working on, or 0: the first whose location, or a node, machine
 * instruction or instruction with it, is in one of the registers or near the top of the stack.
 */
unsigned debugify_guess(const uintptr_t *registers, size_t register_count, const uintptr_t *stack);
