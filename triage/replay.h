/* Replays a corpus file against what it expects. */
#pragma once

#include "codegen/compiler.h"
#include "reports/replay_report.h"

/* Fails only for a file that cannot be read, has no target, or is invalid IR. */
ReplayResult *replay_file(Compiler *compiler, const char *label, const char *path, const Target *chosen,
                          GError **error);
/* Writes what the result found into its file, as the expectation for `label`. */
bool replay_update(const ReplayResult *result, const char *label, GError **error);
