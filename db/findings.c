#include "db/findings.h"

#include "codegen/signature.h"
#include "db/sql.h"

#include <string.h>

/* Microseconds, so that a mark and a sighting in one second keep their order. */
static json_int_t now(void)
{
    return g_get_real_time();
}

bool findings_add_count(Store *store, const char *id, gint64 count, const char *campaign, GError **error)
{
    g_autoptr(json_t) values = json_pack("{s:s, s:I, s:s, s:I}", "id", id, "count", (json_int_t)count,
                                         "campaign", campaign, "now", now());
    return sql_write(store,
                     "INSERT INTO counts VALUES (:id, :campaign, :count) ON CONFLICT DO UPDATE SET count = "
                     "count + :count",
                     json_incref(values), error) &&
           sql_write(store, "UPDATE findings SET last_seen = :now WHERE id = :id", json_incref(values),
                     error);
}

bool findings_add_case(Store *store, const Case *one, const char *campaign, bool *is_new, GError **error)
{
    if (!sql_write(store,
                   "INSERT OR IGNORE INTO findings (id, scheme, first_seen, last_seen, first_campaign) "
                   "VALUES (:id, :scheme, :now, :now, :campaign)",
                   json_pack("{s:s, s:i, s:I, s:s}", "id", one->id, "scheme", SIGNATURE_SCHEME, "now", now(),
                             "campaign", campaign),
                   error)) {
        return false;
    }
    if (is_new) {
        *is_new = sql_changes(store) > 0;
    }
    return sql_write(
               store,
               "INSERT INTO cases VALUES (:id, :llvm, :llc_args, :types, :target, :title, :kind, :signature, "
               ":message, :pass,"
               "  :log, :backtrace, :operation, :ir, :size, :flaky, :verdict, :needs, :evidence, :fallback, "
               ":oracle, :site) "
               "ON CONFLICT DO UPDATE SET (site, target, title, message, pass, log, backtrace, ir, size, "
               "flaky, "
               "verdict, needs,"
               "  evidence, fallback) = (:site, :target, :title, :message, :pass, :log, :backtrace, :ir, "
               ":size, "
               ":flaky, :verdict,"
               "  :needs, :evidence, :fallback) "
               "WHERE (excluded.rank, excluded.ir) < (rank, ir)",
               case_to_json(one), error) &&
           sql_write(store, "REPLACE INTO sightings VALUES (:id, :llvm, :now)",
                     json_pack("{s:s, s:s, s:I}", "id", one->id, "llvm", one->llvm, "now", now()), error) &&
           findings_add_count(store, one->id, 1, campaign, error) &&
           /* Crashes at two sites may share a case's key. */
           (!one->site || findings_add_example(store, one, error)) &&
           (one->is_flaky || findings_set_result(store, one->id, one->llvm, one->kind, one->message, error));
}

bool findings_add_example(Store *store, const Case *one, GError **error)
{
    return sql_write(store, SQL_ADD_EXAMPLE(":id"), case_to_json(one), error);
}

json_t *findings_load_examples(Store *store, const char *id, GError **error)
{
    return sql_read(store,
                    "SELECT llvm, operation, site, llc_args AS llc_args_json, types, message, ir FROM "
                    "examples WHERE finding = :id",
                    json_pack("{s:s}", "id", id), error);
}

bool findings_set_result(Store *store, const char *id, const char *version, FailureKind kind,
                         const char *message, GError **error)
{
    return sql_write(store, "INSERT OR REPLACE INTO results VALUES (:id, :llvm, :kind, :message, :now)",
                     json_pack("{s:s, s:s, s:s, s:o, s:I}", "id", id, "llvm", version, "kind",
                               kind_name(kind), "message", json_text(message), "now", now()),
                     error);
}

bool findings_set_fallback(Store *store, const Case *one, GError **error)
{
    return sql_write(store,
                     "UPDATE cases SET fallback = :fallback WHERE (finding, llvm, llc_args, types) = (:id, "
                     ":llvm, :llc_args, :types)",
                     case_to_json(one), error);
}

bool findings_mark(Store *store, const char *id, const char *state, const char *note, const char *fixed_in,
                   GError **error)
{
    /* A mark is later than all that it follows, even if that came from a machine whose clock is ahead. */
    g_autoptr(json_t) values = json_pack("{s:s, s:s, s:o, s:o, s:I}", "id", id, "state", state, "note",
                                         json_text(note), "fixed_in", json_text(fixed_in), "now", now());
    return sql_write(store,
                     "UPDATE findings SET state = :state, fixed_in = :fixed_in,"
                     "  marked = max(:now, marked + 1, last_seen + 1) WHERE id = :id",
                     json_incref(values), error) &&
           sql_write(store, "UPDATE notes SET replaced = 1 WHERE finding = :id AND :note NOTNULL",
                     json_incref(values), error) &&
           sql_write(
               store,
               "INSERT INTO notes SELECT id, marked, :note, 0 FROM findings WHERE id = :id AND :note != ''",
               json_incref(values), error);
}

bool findings_note_fix(Store *store, const Finding *finding, const char *version, GError **error)
{
    return sql_write(
        store,
        "REPLACE INTO fixes SELECT id, :marked, :llvm, max(:now, last_seen + 1) FROM findings WHERE id = :id",
        json_pack("{s:s, s:I, s:s, s:I}", "id", finding->id, "marked", (json_int_t)finding->marked_us, "llvm",
                  version, "now", now()),
        error);
}

static Finding *finding_from_row(const json_t *row)
{
    Finding *finding = finding_new();
    finding->id = g_strdup(json_get_text(row, "id"));
    finding->state = g_strdup(json_get_text(row, "state"));
    finding->note = g_strdup(json_get_text(row, "note"));
    finding->marked_us = json_get_integer(row, "marked");
    finding->count = json_get_integer(row, "count");
    finding->first_seen_us = json_get_integer(row, "first_seen");
    finding->last_seen_us = json_get_integer(row, "last_seen");
    finding->first_campaign = g_strdup(json_get_text(row, "first_campaign"));
    finding->fixed_in = g_strdup(json_get_text(row, "fixed_in"));
    finding->returned_us = json_get_integer(row, "returned");
    finding->has_returned = finding->returned_us > 0;
    return finding;
}

static int compare_results(const void *a, const void *b)
{
    return strverscmp((*(Result *const *)a)->llvm, (*(Result *const *)b)->llvm);
}

static int compare_findings(const void *a, const void *b)
{
    const Finding *first = *(Finding *const *)a;
    const Finding *second = *(Finding *const *)b;
    int order = finding_is_regression(second) - finding_is_regression(first);
    order = order ? order : (int)finding_best(first)->verdict - (int)finding_best(second)->verdict;
    order = order ? order : strcmp(finding_best(first)->title, finding_best(second)->title);
    return order ? order : strcmp(first->id, second->id);
}

/* Anybody may have written the database. */
static Case *case_from_row(const json_t *row, const char *path)
{
    Case *one = case_from_json(row);

    target_leave_out_flags(&one->target, path);
    one->stored_flags = one->target.lacks_flags ? json_incref(json_object_get(row, "llc_args")) : NULL;
    return one;
}

static void attach_rows(const char *path, GHashTable *by_id, const json_t *cases, const json_t *results)
{
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *row = json_array_get(cases, i);
        Finding *finding = g_hash_table_lookup(by_id, json_get_text(row, "id"));
        if (finding) {
            g_ptr_array_add(finding->cases, case_from_row(row, path));
        }
    }
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *row = json_array_get(results, i);
        Finding *finding = g_hash_table_lookup(by_id, json_get_text(row, "finding"));
        if (finding) {
            FailureKind kind = kind_from_name(json_get_text(row, "kind"));
            Result result = {g_strdup(json_get_text(row, "llvm")), kind == KIND_COUNT ? KIND_FATAL : kind,
                             g_strdup(json_get_text(row, "message"))};
            g_ptr_array_add(finding->results, g_memdup2(&result, sizeof result));
            g_ptr_array_sort(finding->results, compare_results);
        }
    }
}

/* Those whose id starts with `prefix`. */
static GPtrArray *load(Store *store, const char *prefix, GError **error)
{
    g_autoptr(json_t) values = json_pack("{s:o}", "prefix", json_text(prefix));
    g_autoptr(json_t) rows = sql_read(
        store,
        "SELECT id, first_seen, last_seen, first_campaign, own.marked,"
        "  iif(fix.llvm ISNULL, state, 'fixed') AS state, coalesce(fix.llvm, fixed_in) AS fixed_in,"
        "  coalesce((SELECT group_concat(note, char(10)) FROM (SELECT note FROM notes"
        "    WHERE finding = id AND NOT replaced GROUP BY note ORDER BY min(noted), note)),"
        "    'compiles on LLVM ' || fix.llvm) AS note,"
        "  (SELECT sum(count) FROM counts WHERE finding = id) AS count,"
        "  (SELECT max(seen) FROM sightings WHERE finding = id AND seen > coalesce(found, own.marked)"
        "   AND llvm >= coalesce(fix.llvm, fixed_in) COLLATE version) AS returned "
        "FROM findings AS own LEFT JOIN fixes AS fix ON (fix.finding, fix.marked) = (id, own.marked)"
        "  AND state IN ('new', 'reported') "
        "WHERE id BETWEEN :prefix AND :prefix || '~' AND EXISTS (SELECT 1 FROM cases WHERE finding = id)",
        json_incref(values), error);
    g_autoptr(json_t) cases =
        rows ? sql_read(store,
                        "SELECT finding AS id, llc_args AS llc_args_json, needs AS needs_json, llvm, types, "
                        "target, title, kind, signature, message, oracle, site,"
                        "  pass, log, backtrace, operation, ir, size, flaky, verdict, evidence, fallback "
                        "FROM cases WHERE finding BETWEEN :prefix AND :prefix || '~' ORDER BY rank, llvm "
                        "DESC, ir, llc_args, types",
                        json_incref(values), error)
             : NULL;
    g_autoptr(json_t) results =
        cases ? sql_read(store, "SELECT * FROM results WHERE finding BETWEEN :prefix AND :prefix || '~'",
                         json_incref(values), error)
              : NULL;
    if (!results) {
        return NULL;
    }
    GPtrArray *findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        Finding *finding = finding_from_row(json_array_get(rows, i));
        g_ptr_array_add(findings, finding);
        g_hash_table_insert(by_id, finding->id, finding);
    }
    attach_rows(store_path(store), by_id, cases, results);
    g_ptr_array_sort(findings, compare_findings);
    return findings;
}

GPtrArray *findings_load(Store *store, GError **error)
{
    return load(store, "", error);
}

Finding *findings_get(Store *store, const char *id, GError **error)
{
    g_autoptr(json_t) aliases = sql_read(store, "SELECT finding FROM aliases WHERE alias = :id",
                                         json_pack("{s:o}", "id", json_text(id)), error);
    const char *current = json_get_text(json_array_get(aliases, 0), "finding");
    g_autoptr(GPtrArray) found = aliases ? load(store, current ? current : id, error) : NULL;
    if (found && found->len == 1 && *id) {
        return g_ptr_array_steal_index(found, 0);
    }
    if (found) {
        (void)error_set(error, "%s: %s '%s'; `triage list --all` shows the ids", store_path(store),
                        found->len && *id ? "several findings start with" : "holds no finding", id);
    }
    return NULL;
}
