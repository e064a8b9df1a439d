/*
 * Runs one input for an engine. In a campaign the lane compiles it. Otherwise LLVM is loaded into this
 * process, where its own instrumentation, if any, is seen, and where each of its failures is a crash.
 */
#pragma once

#include "codegen/outcome.h"

/* Gets each slot, below PROTOCOL_MAP_SIZE, that a run reaches. */
typedef void (*HarnessMark)(guint32 slot);

/* Exits with 2 if the environment does not describe a target. */
void harness_open(HarnessMark mark);
/* Only in a campaign can this return a failure. */
FailureKind harness_run(const guint8 *bytes, size_t size);
