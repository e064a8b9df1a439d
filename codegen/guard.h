/*
 * Inside a worker: runs LLVM code and catches every way in which it ends. Whatever happens is printed to
 * stderr in llc's words, and noted in memory that the helper shares and can read after the worker's death.
 */
#pragma once

#include "codegen/job.h"
#include "codegen/llvm.h"

enum {
    GUARD_FRAMES = 48
};

typedef struct {
    bool is_running;
    bool is_reading;  /* still parsing or verifying, so the back end is not at fault */
    bool is_retiring; /* the worker is ending of its own will */
    bool is_refusal;
    FailureKind ending; /* a signal, a hang or no memory; KIND_OK otherwise */
    int signal;
    bool is_stack_overflow;
    int frame_count;
    void *frames[GUARD_FRAMES]; /* from the faulting instruction outwards */
} GuardRecord;

/* Once, in the helper. Workers inherit the handlers. */
void guard_install(GuardRecord *shared);
/* Instead, where signals and limits are a fuzzer's business. After an error `end` is called, and must not
 * return. */
void guard_install_errors_only(void (*end)(const char *reason));
void guard_set_reading(bool is_reading);
/* A context whose error diagnostics count as failures. */
LLVMContextRef guard_new_context(void);
/* Passes on the remarks of such contexts, until the present guard_run() ends. */
void guard_listen_for_remarks(void (*listener)(LLVMDiagnosticInfoRef remark, void *context), void *context);

/*
 * False if LLVM reported an error. What `body` was using is then abandoned, not freed, so that the worker can
 * go on without a fork. A signal or a passed limit ends the process instead.
 */
bool guard_run(void (*body)(void *), void *context, Limits limits);
/* Within guard_run(): false if `body` failed in any way, even by a signal. For small calls that keep no
 * state. */
bool guard_attempt(void (*body)(void *), void *context);

/* The function that the innermost running pass works on, or something that equals no function. */
const void *guard_current_function(void);
