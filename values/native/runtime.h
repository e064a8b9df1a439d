/* Defines what objects leave undefined. A routine is served only once it has passed a trial. */
#pragma once

#include "values/native/station.h"

typedef struct Runtime Runtime;

/* It answers the questions of the station's programs from now on, and lives as long as the process. */
Runtime *runtime_new(Station *station);
/*
 * Adds a GBytes, which it owns, to `objects` for each of the interned `names`. A routine that calls a name
 * that is not served is skipped.
 */
bool runtime_provide(Runtime *runtime, const GPtrArray *names, GPtrArray *objects, GError **error);
/* Interned. */
const char *runtime_reason_for_missing(const char *name);
