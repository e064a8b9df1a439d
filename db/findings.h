/* Findings in the database, with their cases, counts, results and marks. */
#pragma once

#include "db/finding.h"
#include "db/store.h"

/* Counts one occurrence, and keeps the case if it is the best for its LLVM, flags and types. `is_new` may be
 * NULL. */
bool findings_add_case(Store *store, const Case *one, const char *campaign, bool *is_new, GError **error);
/* Keeps a case that was counted under the finding `one->id` and is none of its own: one for each operation
 * and site. */
bool findings_add_example(Store *store, const Case *one, GError **error);
/* [{llvm, operation, site, llc_args, types, message, ir}] */
json_t *findings_load_examples(Store *store, const char *id, GError **error);
/* Counts further occurrences of a stored finding. */
bool findings_add_count(Store *store, const char *id, gint64 count, const char *campaign, GError **error);
bool findings_set_result(Store *store, const char *id, const char *version, FailureKind kind,
                         const char *message, GError **error);
/* Stores the case's `fallback` and `trials` as they now are. */
bool findings_update_case(Store *store, const Case *one, GError **error);
/* A NULL note keeps the old one, and an empty one removes it. `fixed_in` is NULL for other states. */
bool findings_mark(Store *store, const char *id, const char *state, const char *note, const char *fixed_in,
                   GError **error);

/* Marks each of its findings, and those that join it later. Their own notes stay. */
bool findings_mark_cause(Store *store, const char *cause, const char *state, const char *note,
                         const char *fixed_in, GError **error);

/* Has it count as fixed in that LLVM, unless a person has marked it since it was loaded, or does so later. */
bool findings_note_fix(Store *store, const Finding *finding, const char *version, GError **error);

/* An array of Finding, by id. */
GPtrArray *findings_load(Store *store, GError **error);
/* By id, a unique start of one, or an id under an older signature scheme. */
Finding *findings_get(Store *store, const char *id, GError **error);
/* Those of one cause, by its id or a unique start of it. */
GPtrArray *findings_load_cause(Store *store, const char *cause, GError **error);
