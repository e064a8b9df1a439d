/* Replays a corpus file against what it expects. */
#pragma once

#include "codegen/compiler.h"
#include "reports/replay_report.h"

/* A file that is unreadable or invalid gives REPLAY_ERROR. Ask compiler_is_sound() afterwards. */
ReplayResult *replay_file(Compiler *compiler, const char *label, const char *path, const Target *chosen,
                          const char *oracles);
/* Writes what the result found into its file. */
bool replay_update(const ReplayResult *result, GError **error);
