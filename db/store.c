#include "db/store.h"

#include "db/schema.h"
#include "db/sql.h"

#include <glib/gstdio.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

enum {
    BUSY_TIMEOUT_MS = 60000
};

struct Store {
    char *path;
    sqlite3 *handle;
    GHashTable *statements; /* by the address of their text */
};

static bool fail(const Store *store, GError **error)
{
    return error_set(error, "%s: %s", store->path, sqlite3_errmsg(store->handle));
}

static bool execute(Store *store, const char *script, GError **error)
{
    return sqlite3_exec(store->handle, script, NULL, NULL, NULL) == SQLITE_OK || fail(store, error);
}

static void bind(sqlite3_stmt *statement, int index, const json_t *value)
{
    if (json_is_string(value)) {
        sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_TRANSIENT);
    } else if (json_is_integer(value) || json_is_boolean(value)) {
        sqlite3_bind_int64(statement, index, json_is_true(value) ? 1 : json_integer_value(value));
    } else if (json_is_real(value)) {
        sqlite3_bind_double(statement, index, json_real_value(value));
    } else if (json_is_array(value)) {
        sqlite3_bind_text(statement, index, json_dumps(value, JSON_COMPACT), -1, free);
    } else {
        sqlite3_bind_null(statement, index);
    }
}

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        int type = sqlite3_column_type(statement, i);
        bool is_json = g_str_has_suffix(name, "_json");
        const char *text = type == SQLITE_TEXT ? (const char *)sqlite3_column_text(statement, i) : NULL;
        json_t *value = type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
                        : type == SQLITE_FLOAT ? json_real(sqlite3_column_double(statement, i))
                        : is_json && text      ? json_loads(text, 0, NULL)
                                               : json_text(text);
        json_object_setn_new(row, name, strlen(name) - (is_json ? strlen("_json") : 0),
                             value ? value : json_null());
    }
    return row;
}

json_t *sql_read(Store *store, const char *sql, json_t *values, GError **error)
{
    g_autoptr(json_t) owned = values;
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement && sqlite3_prepare_v2(store->handle, sql, -1, &statement, NULL) != SQLITE_OK) {
        fail(store, error);
        return NULL;
    }
    g_hash_table_insert(store->statements, (gpointer)sql, statement);
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        bind(statement, i, json_object_get(owned, sqlite3_bind_parameter_name(statement, i) + 1));
    }
    g_autoptr(json_t) rows = json_array();
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        json_array_append_new(rows, read_row(statement));
    }
    bool ok = status == SQLITE_DONE || fail(store, error);
    sqlite3_reset(statement);
    return ok ? g_steal_pointer(&rows) : NULL;
}

bool sql_write(Store *store, const char *sql, json_t *values, GError **error)
{
    if (sqlite3_get_autocommit(store->handle) && !execute(store, "BEGIN IMMEDIATE", error)) {
        json_decref(values);
        return false;
    }
    g_autoptr(json_t) rows = sql_read(store, sql, values, error);
    return rows != NULL;
}

int sql_changes(Store *store)
{
    return sqlite3_changes(store->handle);
}

bool store_commit(Store *store, GError **error)
{
    return sqlite3_get_autocommit(store->handle) || execute(store, "COMMIT", error);
}

/* -1 on an error. 0 for an empty file. */
static gint64 read_version(Store *store, GError **error)
{
    g_autoptr(json_t) rows =
        sql_read(store,
                 "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS objects "
                 "FROM pragma_application_id, pragma_user_version",
                 NULL, error);
    if (!rows) {
        return -1;
    }
    const json_t *row = json_array_get(rows, 0);
    gint64 version = json_get_integer(row, "user_version");
    gint64 application = json_get_integer(row, "application_id");
    if (application != SCHEMA_APPLICATION_ID &&
        (application || version || json_get_integer(row, "objects"))) {
        (void)error_set(error, "%s: a database, but not one of isel-triage", store->path);
        return -1;
    }
    if (version > (gint64)schema_version) {
        (void)error_set(error, "%s: written by a newer isel-triage (schema %d; this one reads up to %zu)",
                        store->path, (int)version, schema_version);
        return -1;
    }
    return version;
}

static bool migrate(Store *store, GError **error)
{
    /* Turning WAL on does not wait for a lock, as other statements do. */
    for (int tries = 0; tries < 100 && sqlite3_exec(store->handle, "PRAGMA journal_mode = WAL", NULL, NULL,
                                                    NULL) == SQLITE_BUSY;
         tries++) {
        g_usleep(20000);
    }
    /* Another process may have done it meanwhile, so the version is read again under the lock. */
    gint64 version = execute(store, "BEGIN IMMEDIATE", error) ? read_version(store, error) : -1;
    for (; version >= 0 && version < (gint64)schema_version; version++) {
        if (!execute(store, schema_steps[version], error)) {
            return false;
        }
    }
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %zu; COMMIT",
                                             SCHEMA_APPLICATION_ID, schema_version);
    return version >= 0 && execute(store, stamp, error);
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    if (mode != STORE_CREATE && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        (void)error_set(
            error, "%s: no such database; `triage fuzz` or `triage sweep` makes one, and --db names another",
            path);
        return NULL;
    }
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new(NULL, NULL);
    /* As an absolute path, no name is special to SQLite. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (sqlite3_open_v2(absolute, &store->handle,
                        SQLITE_OPEN_READWRITE | (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0),
                        NULL) != SQLITE_OK) {
        fail(store, error);
        return NULL;
    }
    sqlite3_busy_timeout(store->handle, BUSY_TIMEOUT_MS);
    gint64 version = read_version(store, error);
    if (version == 0 && mode != STORE_CREATE) {
        (void)error_set(error, "%s: empty, not a database of isel-triage", path);
        return NULL;
    }
    if (version < 0 || (version < (gint64)schema_version && !migrate(store, error))) {
        return NULL;
    }
    /* A reader keeps one snapshot, so that a running campaign cannot show it half a finding. */
    return execute(store, mode == STORE_READ ? "BEGIN" : "PRAGMA synchronous = NORMAL", error)
               ? g_steal_pointer(&store)
               : NULL;
}

void store_close(Store *store)
{
    if (!store) {
        return;
    }
    for (sqlite3_stmt *statement; store->handle && (statement = sqlite3_next_stmt(store->handle, NULL));) {
        sqlite3_finalize(statement);
    }
    sqlite3_close(store->handle);
    g_hash_table_unref(store->statements);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store)
{
    return store->path;
}
