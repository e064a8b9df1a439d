/* The user's own modules as starting points for a campaign. */
#pragma once

#include "fuzz/state.h"

/* Gives each module under `paths` to the targets of its back end, or to all if it names none. */
bool seeds_load(char *const *paths, GPtrArray *states, GError **error);
/* Each function of those, and of what clang makes of our samples if it is installed, as a Program of its own.
 */
GPtrArray *seeds_list_functions(const TargetState *state);
