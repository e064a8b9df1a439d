/* Running SQL, for db/ only. Values are always bound: `:name` takes that member of a JSON object. */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef struct Store Store;

/* `sql` is one statement and a literal. These take over `values`, which may be NULL. Arrays and objects are
 * bound as JSON text. */
bool sql_write(Store *store, const char *sql, json_t *values, GError **error);
/* An array of objects, keyed by column name. A column whose name ends in `_json` is parsed, and loses the
 * ending. */
json_t *sql_read(Store *store, const char *sql, json_t *values, GError **error);
/* Keeps the shorter. */
#define SQL_ADD_EXAMPLE(id)                                                                                  \
    "INSERT INTO examples VALUES (" id ", :llvm, coalesce(:operation, ''), coalesce(:site, ''), :llc_args,"  \
    "  :types, :message, :ir) ON CONFLICT DO UPDATE SET (llc_args, types, message, ir) ="                    \
    "  (:llc_args, :types, :message, :ir) "                                                                  \
    "WHERE (length(:ir), :ir, :llc_args, :message) < (length(ir), ir, llc_args, message)"

/* How many rows the last write changed. */
int sql_changes(Store *store);
