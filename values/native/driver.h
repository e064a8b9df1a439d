/*
 * The program round the routines, and how we talk to it. It reads a Call and a block from DRIVER_CALLS, calls
 * the routine, and appends the block and the Call to DRIVER_RESULTS, until there are no more. So the length
 * of the results tells how far it got. Numbers are in the target's byte order.
 */
#pragma once

#include "values/native/platform.h"

/* Its descriptors. */
enum {
    DRIVER_SOCKET,
    DRIVER_OUTPUT, /* this and the next are qemu's */
    DRIVER_ERRORS,
    DRIVER_RESULTS,
    DRIVER_CALLS,
    DRIVER_IMAGE,
    DRIVER_FILE_COUNT,
};

/* A Call is these, of four bytes each. */
enum {
    CALL_ADDRESS,
    CALL_BLOCK_SIZE,
    CALL_SECOND,
    CALL_SERIAL,
    CALL_FIELD_COUNT
};

enum {
    CALL_SIZE = 4 * CALL_FIELD_COUNT,
    DRIVER_BLOCK_LIMIT = 1 << 20,
    /*
     * `void @__triage_ask(i32 question)` sends @__triage_mailbox over the socket, and replaces it with our
     * answer. It has slots for three values, and one for the question.
     */
    MAILBOX_SLOT_SIZE = 16,
    MAILBOX_QUESTION = 3 * MAILBOX_SLOT_SIZE,
    MAILBOX_SIZE = 4 * MAILBOX_SLOT_SIZE,
    QUESTION_MAY_I_START = 0,
};

/* Its symbols, and no others, start with this. */
#define DRIVER_PREFIX "__triage_"

char *driver_text(const Platform *platform);
