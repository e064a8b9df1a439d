/* `triage check --log`: a case from an error message alone. */
#pragma once

#include "cli/command.h"

/* EXIT_DOES_NOT_HOLD once it has printed a case that gives the log's error. */
ExitStatus check_log(Options *options, const char *path, GError **error);
