/* Runs the routines of a linked program in a confined child, and in another each time that one dies. */
#pragma once

#include "values/execute/executor.h"
#include "values/native/link.h"

typedef struct {
    GStrv emulator; /* its command line, which names the program; NULL on the host */
    /* Replaces the mailbox with the answer to a question. Returns NULL, or why the routine must be skipped.
     */
    const char *(*answer)(void *context, guint question, guint8 *mailbox);
    void *context;
} Runner;

/* `routines` point to each Routine to run. False if the program does not even start. */
bool child_run(const Runner *runner, const Image *image, const GPtrArray *routines, GError **error);
