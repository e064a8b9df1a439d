/* Named targets: the built-in ones, and those of a --profiles file. Lists are arrays of Target. */
#pragma once

#include "codegen/compiler.h"

/* One or more for each back end that the library holds. */
GArray *profile_builtins(Compiler *compiler);
/* Appends the built-in profiles that `name` means: one, "gpu" or "all". */
bool profile_select_builtin(Compiler *compiler, const char *name, GArray *chosen, GError **error);

GArray *profile_load_file(const char *path, GError **error);
