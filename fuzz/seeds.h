/* The user's own modules as starting points for a campaign. */
#pragma once

#include "base/error.h"

/* Gives each module under `paths` to the targets of its back end, or to all if it names none. */
bool seeds_load(char *const *paths, GPtrArray *states, GError **error);
