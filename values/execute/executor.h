/* Runs what a back end wrote. executor.c lists the executors. */
#pragma once

#include "codegen/compiler.h"

/* Each block of memory starts at a multiple of this. */
#define EXECUTOR_ALIGNMENT 128

typedef enum {
    RUN_FINISHED,
    RUN_SKIPPED, /* the executor cannot run it, or cannot be believed about it: never a finding */
    RUN_TRAPPED, /* the code itself went wrong, beyond doubt: it left its memory, or divided by zero */
} RunEnd;

/* A function `void NAME(ptr a, ptr b)`, which is called once on each of its blocks. */
typedef struct {
    const char *name;
    guint piece;      /* which of the compiled modules defines it */
    guint block_size; /* `a` is the block's start; this and the next are multiples of the alignment */
    guint second;     /* the offset of `b` */
    guint block_count;
    guint8 *blocks; /* changed in place */

    /* The executor sets these. */
    guint finished; /* calls that returned, from the first on */
    RunEnd end;
    const char *reason; /* unless it finished: a few interned words that are alike for like functions */
} Routine;

typedef struct Executor Executor;

struct Executor {
    const char *name;       /* for a witness: "the PTX interpreter", "qemu-aarch64 10.0.2"; interned */
    bool is_emulator;       /* false only for real hardware */
    bool is_slow;           /* a run costs a second or more, however little it holds */
    Request request;        /* compiles a module to what run() takes */
    const char *convention; /* of a routine: "" or "spir_kernel " */
    unsigned address_space; /* of its pointers */
    /* `pieces` are GBytes, whose defined symbols all differ. False only if nothing could be run at all. */
    bool (*run)(Executor *executor, const GPtrArray *pieces, GArray *routines, GError **error);
    void *state;
};

/* Whether there is an executor for such targets, installed or not. */
bool executor_exists(const Target *target);
/*
 * The executor for the request's compiler and target, which lives as long as the process. NULL if there is
 * none that works here; the error then says what to install.
 */
Executor *executor_find(const Request *request, GError **error);
