/*
 * The far side of a Compiler. A helper process loads one library with one set of flags, and keeps one forked
 * worker alive, which runs jobs until it dies or has grown.
 *
 * A worker survives an error by jumping out of LLVM, and drops the target machine that was in use. So what a
 * used worker emits, and an error that it reports, may be believed. A crash may not, since it can depend on
 * what the heap holds: ask again with COMPILE_FRESH before showing one. A back end that keeps state always
 * writes its output in a fresh worker.
 */
#pragma once

#include "codegen/job.h"

#include "codegen/coverage/blocks.h"
#include "codegen/guard.h"
#include "codegen/target/target.h"

typedef struct {
    const char *library;
    char *const *flags;
    const Target *measured; /* set to measure coverage: a target with which to test its sources */
    BlockArena *arena;      /* set to measure blocks too */
} HelperPlan;

/*
 * The body of a helper process; `plan` is a HelperPlan. It first sends {error} or {log, coverage}, then
 * answers each request once. If it loses step with its worker it exits, and the caller starts another.
 */
void worker_run_helper(int socket, void *plan);
