/* The database file. Only the parent process has one open. docs/reference.md describes the schema. */
#pragma once

#include "base/error.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* it must exist */
    STORE_UPDATE, /* it must exist */
    STORE_CREATE,
} StoreMode;

/* A file that is not ours, or is from a newer release, is refused untouched, as is a damaged one that is
 * to be written. An older one is migrated; for reading, only a copy is. */
Store *store_open(const char *path, StoreMode mode, GError **error);
/* What was not committed is lost. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Writes gather in a transaction, which the first of them opens and this ends. */
bool store_commit(Store *store, GError **error);
/* Reads the whole file, and fails if it is damaged. */
bool store_check(Store *store, GError **error);
const char *store_path(const Store *store);
