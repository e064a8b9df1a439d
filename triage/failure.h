/* A program, the target on which it fails, and how. */
#pragma once

#include "codegen/compiler.h"
#include "ir/program.h"

typedef struct {
    Compiler *compiler; /* borrowed */
    Target target;
    Program *program;
    Outcome *outcome;
} Failure;

/* Copies the program and the outcome. */
Failure *failure_new(Compiler *compiler, const Target *target, const Program *program,
                     const Outcome *outcome);
void failure_free(Failure *failure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failure, failure_free)

Outcome *failure_compile(const Failure *failure, const Target *target, const Program *program,
                         CompileFlags flags);
/* If the candidate fails in the same way, a copy of it becomes the failure's program. */
bool failure_try(Failure *failure, const Target *target, const Program *candidate, CompileFlags flags);

/* The program's only instruction besides its `ret` and, in a kernel, the store of its result. Or NULL. */
const Instruction *failure_lone_instruction(const Failure *failure);
/* If the program has no code to speak of: the global that is not there for another's sake. Or NULL. */
const Entity *failure_lone_global(const Failure *failure);
/* Moves the CPU and features of the failing function into the target, where a search can vary them. */
void failure_hoist_attributes(Failure *failure);
