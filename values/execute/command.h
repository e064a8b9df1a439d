/*
 * An executor that is another program. It is given a folder with batch.json, the pieces and blocks.bin. It
 * changes the blocks in place, and writes answer.json. An empty batch asks only who it is.
 */
#pragma once

#include "values/execute/kinds.h"

#define COMMAND_PROTOCOL 1
#define COMMAND_BATCH_FILE "batch.json"
#define COMMAND_BLOCKS_FILE "blocks.bin"
#define COMMAND_ANSWER_FILE "answer.json"

/* `command` is split as a shell would split it. */
bool command_connect(Executor *executor, const char *command, GError **error);
