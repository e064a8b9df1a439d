/* The llc command in a module's RUN lines, read as lit and llc would read it. */
#pragma once

#include "codegen/target/target.h"

/* The arguments of each distinct llc command, as typed. */
GStrv run_line_list(const char *text);
/* Applies one of those to `target`. Flags that flags.h does not allow are left out, with a note about `path`.
 */
bool run_line_apply(const char *arguments, const char *path, Target *target, GError **error);
