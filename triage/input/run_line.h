/* The llc command in a module's RUN lines, read as lit and llc would read it. */
#pragma once

#include "codegen/target/target.h"

/*
 * Applies the flags of the first llc command to `target`, and sets *is_found if there is one. Flags that
 * flags.h does not allow are left out, with a note about `path`.
 */
bool run_line_apply(const char *text, const char *path, Target *target, bool *is_found, GError **error);
