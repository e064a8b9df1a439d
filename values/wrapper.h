/* How a function's inputs and outputs lie in an executor's block, and the routine that passes them if it
 * must. */
#pragma once

#include "values/execute/executor.h"
#include "values/reference/reference.h"

typedef struct {
    const Function *function;
    const char *prefix; /* that the function is compiled with: a kernel that is called is a kernel no more */
    bool is_direct;     /* the function is itself a routine */
    const Executor *executor;
    const Layout *layout;
    Scope *scope;
    GArray *arguments, *results; /* the slots of their lanes */
    guint *regions;              /* for each pointer among the parameters, the offset of what it points to */
    guint second, block_size;
} Wrapper;

/* Why the executor cannot pass the function's arguments, or NULL. */
const char *wrapper_find_obstacle(const Function *function, const Executor *executor);
/* The reference has had all its runs. */
Wrapper *wrapper_new(const Program *program, const Function *function, const Reference *reference,
                     const Executor *executor, const Layout *layout);
void wrapper_free(Wrapper *wrapper);

/* The definition of a routine of that name which calls the function. */
char *wrapper_text(const Wrapper *wrapper, const char *name);
/*
 * A program whose one function is called as this one is, and only hands its arguments and its result through
 * memory. If that goes wrong, the wrapper or the calling convention is at fault.
 */
char *wrapper_control_text(const Wrapper *wrapper);

/* Fills a block with the inputs, and a pattern everywhere else. */
void wrapper_write_inputs(const Wrapper *wrapper, const Trial *trial, guint8 *block);
/* Reads what stands in the place of an output, and copies those bytes to `accounted`, another block. */
void wrapper_read_output(const Wrapper *wrapper, const Datum *output, const guint8 *block, Lane *lanes,
                         guint8 *accounted);
/* The place of one byte of a block. */
char *wrapper_place(const Wrapper *wrapper, guint offset);
