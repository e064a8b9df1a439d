/*
 * A snippet is a program of one function with one block, which calls only intrinsics and has no stack frame.
 * It is what a coverage-guided search mutates, since one pattern of a matcher fits in it, and many can be
 * compiled as one function (bundle.h).
 */
#pragma once

#include "codegen/target/backend.h"
#include "ir/program.h"

#define SNIPPET_BLOCK(program) FUNCTION_BLOCK(PROGRAM_FUNCTION(program, 0), 0)

bool snippet_is(const Program *program);
/* Those of a parameter's attributes that hold in any function and at any position. */
const char *snippet_attributes(const Parameter *parameter);
/* The last operation, or the one before if the last only stores that one's result to keep it alive. */
guint snippet_root_index(const Program *snippet);
const Instruction *snippet_root(const Program *snippet);
/*
 * The snippet of one instruction and the nearest of those that it depends on; other values become parameters.
 * `ordinal` counts through the function's blocks from 0. NULL if the instruction cannot stand in a snippet.
 */
Program *snippet_slice(const Program *program, guint function_index, guint ordinal, const Backend *backend);
