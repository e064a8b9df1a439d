/* Joins databases. Neither the order of the sources nor how often one is given changes the result. */
#pragma once

#include "db/store.h"

/* Adds all of `source` to `target`, which the caller commits. */
bool merge_store(Store *target, Store *source, GError **error);
