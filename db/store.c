#include "db/store.h"

#include "db/cause_id.h"
#include "db/schema.h"
#include "db/sql.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

enum {
    BUSY_TIMEOUT_MS = 60000,
    /* Offsets in SQLite's file header. */
    HEADER_USER_VERSION = 60,
    HEADER_APPLICATION_ID = 68,
    HEADER_BYTES = 100,
};

struct Store {
    char *path;
    sqlite3 *handle;
    GHashTable *statements; /* by the address of their text */
};

static bool fail(const Store *store, GError **error)
{
    int code = sqlite3_errcode(store->handle);
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->handle) : 0;
    return error_set(error, "%s: %s%s%s", store->path, sqlite3_errmsg(store->handle), cause ? ": " : "",
                     cause ? g_strerror(cause) : "");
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
    } else if (json_is_array(value) || json_is_object(value)) {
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

static bool has_log(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *log = g_strconcat(real ? real : path, "-wal", NULL);
    GStatBuf status;
    return g_stat(log, &status) == 0 && status.st_size > 0;
}

bool store_check(Store *store, GError **error)
{
    /* SQLite reads what is cut off a last page as zeroes. With a log, the page may be whole there. */
    g_autoptr(json_t) rows =
        sql_read(store, "SELECT * FROM pragma_quick_check(1), pragma_page_size", NULL, error);
    const json_t *row = json_array_get(rows, 0);
    GStatBuf status = {0};
    g_stat(store->path, &status);
    bool is_cut = row && status.st_size % json_get_integer(row, "page_size") && !has_log(store->path);
    return rows && ((!is_cut && g_strcmp0(json_get_text(row, "quick_check"), "ok") == 0) ||
                    error_set(error, "%s: the database is damaged", store->path));
}

static bool check_version(const Store *store, gint64 version, GError **error)
{
    return (version >= 0 && version <= (gint64)schema_version) ||
           error_set(error, "%s: written by a newer isel-triage (schema %u; this one reads up to %zu)",
                     store->path, (unsigned)version, schema_version);
}

static guint32 header_field(const guint8 *header, size_t offset)
{
    guint32 value;
    memcpy(&value, header + offset, sizeof value);
    return GUINT32_FROM_BE(value);
}

/*
 * Any statement may replay a journal or make side files, so the header is looked at first. It is read through
 * SQLite's descriptor, because closing another would drop this process's locks.
 */
static bool check_header(Store *store, GError **error)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    GStatBuf status;
    if (g_stat(store->path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return error_set(error, "%s: not a regular file", store->path);
    }
    if (status.st_size == 0) {
        return true;
    }
    guint8 header[HEADER_BYTES];
    if (file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, "SQLite format 3", sizeof "SQLite format 3") != 0) {
        return error_set(error, "%s: not a database", store->path);
    }
    if (header_field(header, HEADER_APPLICATION_ID) != SCHEMA_APPLICATION_ID) {
        return error_set(error, "%s: a database, but not one of isel-triage", store->path);
    }
    return check_version(store, header_field(header, HEADER_USER_VERSION), error);
}

/* -1 on an error. 0 for an empty file. */
static gint64 read_version(Store *store, GError **error)
{
    g_autoptr(json_t) rows = sql_read(store, "PRAGMA user_version", NULL, error);
    gint64 version = json_get_integer(json_array_get(rows, 0), "user_version");
    return rows && check_version(store, version, error) ? version : -1;
}

static bool migrate(Store *store, GError **error)
{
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

/* SQLite's own handler backs off, and then misses the short gaps between a campaign's transactions. */
static int wait_for_lock(void *context, int tries)
{
    (void)context;
    g_usleep(G_TIME_SPAN_MILLISECOND);
    return tries < BUSY_TIMEOUT_MS;
}

/* This comes after the schema is made, so that the file itself has our header from the start. */
static bool prepare_to_write(Store *store, GError **error)
{
    /* Turning WAL on does not wait for a lock, as other statements do. */
    int status;
    int tries = 0;
    do {
        status = sqlite3_exec(store->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    } while (status == SQLITE_BUSY && wait_for_lock(NULL, tries++));
    return status == SQLITE_OK ? execute(store, "PRAGMA synchronous = NORMAL", error) : fail(store, error);
}

static int compare_versions(void *context, int first_size, const void *first, int second_size,
                            const void *second)
{
    (void)context;
    g_autofree char *a = g_strndup(first, first_size);
    g_autofree char *b = g_strndup(second, second_size);
    return strverscmp(a, b);
}

/* cause_id(), for migrations. It takes a case as JSON. */
static void find_cause(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    g_autoptr(json_t) json = json_loads((const char *)sqlite3_value_text(arguments[0]), 0, NULL);
    g_autoptr(Case) one = json ? case_from_json(json) : NULL;
    if (one && one->id && one->ir && one->signature && one->message && one->pass && one->log) {
        sqlite3_result_text(context, cause_id(one), -1, g_free);
    }
}

static void add_functions(sqlite3 *handle)
{
    sqlite3_create_collation(handle, "version", SQLITE_UTF8, NULL, compare_versions);
    sqlite3_create_function(handle, "cause_id", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, find_cause, NULL,
                            NULL);
}

static void forget_statements(Store *store)
{
    for (sqlite3_stmt *statement; store->handle && (statement = sqlite3_next_stmt(store->handle, NULL));) {
        sqlite3_finalize(statement);
    }
    g_hash_table_remove_all(store->statements);
}

/* A reader migrates a private copy, since the file may be read-only, or in use by an older release. */
static bool switch_to_copy(Store *store, GError **error)
{
    sqlite3 *copy = NULL;
    sqlite3_open("", &copy);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->handle, "main");
    sqlite3_backup_step(backup, -1);
    bool ok = backup && sqlite3_backup_finish(backup) == SQLITE_OK;
    forget_statements(store);
    sqlite3_close(store->handle);
    store->handle = copy;
    add_functions(copy);
    return ok || fail(store, error);
}

/* `parameters` are those of SQLite's URIs. */
static Store *open_with(const char *path, StoreMode mode, const char *parameters, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new(NULL, NULL);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *uri = g_strdup_printf("file:%s%s?%s", *path == '/' ? "//" : "./", escaped, parameters);
    if (sqlite3_open_v2(uri, &store->handle, SQLITE_OPEN_URI | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
                        NULL) != SQLITE_OK) {
        fail(store, error);
        return NULL;
    }
    sqlite3_busy_handler(store->handle, wait_for_lock, NULL);
    add_functions(store->handle);
    gint64 version = check_header(store, error) ? read_version(store, error) : -1;
    if (version == 0 && mode != STORE_CREATE) {
        (void)error_set(error, "%s: empty, not a database of isel-triage", path);
        return NULL;
    }
    bool is_old = version < (gint64)schema_version;
    if (version < 0 || (mode != STORE_READ && !store_check(store, error)) ||
        (is_old && ((mode == STORE_READ && !switch_to_copy(store, error)) || !migrate(store, error)))) {
        return NULL;
    }
    /* A reader keeps one snapshot, so that a running campaign cannot show it half a finding. */
    bool ok = mode == STORE_READ ? execute(store, "BEGIN", error) : prepare_to_write(store, error);
    return ok ? g_steal_pointer(&store) : NULL;
}

Store *store_open(const char *path, StoreMode mode, GError **error)
{
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (mode != STORE_CREATE && !exists) {
        (void)error_set(
            error, "%s: no such database; `triage fuzz` or `triage sweep` makes one, and --db names another",
            path);
        return NULL;
    }
    bool is_writable = !exists || access(path, W_OK) == 0;
    if (mode != STORE_READ && !is_writable) {
        (void)error_set(error, "%s: cannot be written: %s", path, g_strerror(errno));
        return NULL;
    }
    if (mode != STORE_READ || has_log(path)) {
        return open_with(path, mode, mode == STORE_CREATE ? "mode=rwc" : "mode=rw", error);
    }
    /* Locking needs side files. Where they cannot be made, a file without a log is whole, and read as it is.
     */
    Store *store = is_writable ? open_with(path, mode, "mode=rw", NULL) : NULL;
    return store ? store : open_with(path, mode, has_log(path) ? "mode=rw" : "mode=ro&immutable=1", error);
}

void store_close(Store *store)
{
    if (!store) {
        return;
    }
    forget_statements(store);
    sqlite3_close(store->handle);
    g_hash_table_unref(store->statements);
    g_free(store->path);
    g_free(store);
}

const char *store_path(const Store *store)
{
    return store->path;
}
