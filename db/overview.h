/* The database in summary, for the report. Rows are JSON objects keyed by column. */
#pragma once

#include "base/json.h"
#include "db/store.h"

/*
 * {target, llvm, time_us, positions, opcodes}, oldest first. Thinned to a few thousand rows, which hold the
 * last sample of each campaign and target.
 */
json_t *overview_progress(Store *store, GError **error);
/*
 * One row for each operation that was swept with one LLVM and set of flags: {llvm, llc_args, target,
 * operation, forms, failures}. A failure is [types, kind, verdict, finding, fallback].
 */
json_t *overview_support(Store *store, GError **error);
