/*
 * One LLVM, driven from outside: this process never loads it. Calls block. After a fork the child may go on
 * using a Compiler, and gets helpers of its own.
 *
 * If the system fails (no fork, a helper that keeps dying), calls give KIND_INVALID from then on, and
 * compiler_is_sound() has the cause. Ask it before acting on a series of outcomes.
 */
#pragma once

#include "codegen/worker.h"

typedef struct Compiler Compiler;

typedef enum {
    COMPILE_FRESH = 1 << 0,    /* in a worker that has done nothing else */
    COMPILE_ASSEMBLY = 1 << 1, /* the outcome's output is the assembly */
    COMPILE_COVERAGE = 1 << 2, /* the outcome's output is an array of CoverageHit */
    COMPILE_OBJECT = 1 << 3,   /* the outcome's output is an object file */
    COMPILE_ZEROED = 1 << 4,   /* new memory is zeroed, which shows up reads of what was never written */
    COMPILE_PROGRESS = 1 << 5, /* the outcome's progress names the functions that were compiled to the end */
} CompileFlags;

#define COMPILER_DEFAULT_LIMITS ((Limits){.timeout_ms = 5000, .memory_mb = 2048})

/* `choice` is as for library_find(). */
Compiler *compiler_open(const char *choice, GError **error);
/* Drives an outside llc, which can do the jobs of module.h and no others. */
Compiler *compiler_open_llc(const char *program, GError **error);
bool compiler_is_llc(const Compiler *compiler);
void compiler_free(Compiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiler, compiler_free)

const char *compiler_path(const Compiler *compiler);
const char *compiler_version(const Compiler *compiler); /* "22.1.8" */
int compiler_major(const Compiler *compiler);
const char *compiler_label(const Compiler *compiler); /* "22", or "22-rust" for a fork that names itself */
/* The label of an LLVM with that version. */
char *compiler_label_of(const char *version);
/* As -march takes them. */
char *const *compiler_architectures(const Compiler *compiler);
bool compiler_is_sound(const Compiler *compiler, GError **error);

Limits compiler_limits(const Compiler *compiler);
void compiler_set_limits(Compiler *compiler, Limits limits);

/*
 * Cuts the time limit to a tenth, for work in bundling, where each hang would be waited out several times.
 * Returns the full limit, under which a hang must be confirmed.
 */
unsigned compiler_become_impatient(Compiler *compiler);
bool compiler_is_impatient(const Compiler *compiler);

Outcome *compiler_compile(Compiler *compiler, const Target *target, const char *ir, CompileFlags flags);
/* The outcome's output is the module as LLVM writes it. A target, if given, is written into it. */
Outcome *compiler_write(Compiler *compiler, const Target *target, const char *ir, bool as_bitcode);
/* Runs any job. `target`, `arguments` and `input` may be NULL. */
Outcome *compiler_run(Compiler *compiler, const Target *target, JobFunction job, const json_t *arguments,
                      GBytes *input, CompileFlags flags);

/* NULL if COMPILE_COVERAGE reports matcher positions for this target, or else why not. */
const char *compiler_probe_problem(Compiler *compiler, const Target *target);
/* What LLVM printed when it was given the target's flags: "" unless it objects to one. */
const char *compiler_flag_complaints(Compiler *compiler, const Target *target);
/* What llc prints for an option such as --version, as far as libLLVM knows. */
char *compiler_ask(Compiler *compiler, const char *option);
/* A place for facts about this library that are slow to learn. It lives as long as the compiler. */
json_t *compiler_memo(Compiler *compiler);
