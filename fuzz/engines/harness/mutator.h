/*
 * The custom mutator of both engines. The work is done in another process: the lane in a campaign, otherwise
 * a child. So neither LLVM nor a malformed input can end the engine.
 */
#pragma once

#include <glib.h>

typedef struct {
    const guint8 *bytes;
    size_t size;
} Input;

/* Exits with 2 if the environment does not describe a target. */
void mutator_open(void);
/* Writes from 1 to `limit` bytes to `output`, which may overlap the inputs, and returns how many. */
size_t mutator_write(Input parent, Input donor, guint32 seed, guint8 *output, size_t limit);
