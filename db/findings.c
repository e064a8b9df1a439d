#include "db/findings.h"

#include "codegen/signature.h"
#include "db/cause_id.h"
#include "db/sql.h"

#include <string.h>

/*
 * A cause's mark and note are copied under this key for each of its findings. So they stay with one that a
 * merge moves to another cause, but not with one whose verdict has become graver.
 */
#define COPY_KEY "id || substr(cause_rank, 1, 1)"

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
    g_autofree char *cause = cause_id(one);
    return sql_write(store,
                     "UPDATE findings SET (cause, cause_rank) = (:cause, printf('%d %018d', :verdict, :now)) "
                     "WHERE id = :id AND :verdict < CAST(cause_rank AS INTEGER)",
                     json_pack("{s:s, s:s, s:i, s:I}", "id", one->id, "cause", cause, "verdict",
                               (int)one->verdict, "now", now()),
                     error) &&
           sql_write(
               store,
               "INSERT INTO cases VALUES (:id, :llvm, :llc_args, :types, :target, :title, :kind,"
               "  :signature, :message, :pass, :log, :backtrace, :operation, :ir, :size, :flaky,"
               "  :verdict, :needs, :evidence, :fallback, :oracle, :site, :trials, :witness) "
               "ON CONFLICT DO UPDATE SET (site, target, title, message, pass, log, backtrace, ir,"
               "  size, flaky, verdict, needs, evidence, fallback, operation, signature, kind, oracle,"
               " witness, trials) = (:site, :target, :title, :message, :pass, :log, :backtrace, :ir, :size,"
               "  :flaky, :verdict, :needs, :evidence, :fallback, :operation, :signature, :kind,"
               " :oracle, :witness, coalesce(:trials, iif(ir = :ir, trials, NULL))) "
               "WHERE (excluded.rank, excluded.ir, :trials ISNULL) < (rank, ir, trials ISNULL)",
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

bool findings_update_case(Store *store, const Case *one, GError **error)
{
    return sql_write(store,
                     "UPDATE cases SET (fallback, trials, witness) = (:fallback, :trials, :witness) "
                     "WHERE (finding, llvm, llc_args, types) = (:id, :llvm, :llc_args, :types)",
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
                     "  marked = max(:now, marked + 1, last_seen + 1, coalesce("
                     "    (SELECT max(marked) + 1 FROM cause_marks WHERE key IN (cause, " COPY_KEY ")), 0)) "
                     "WHERE id = :id",
                     json_incref(values), error) &&
           sql_write(store, "UPDATE notes SET replaced = 1 WHERE finding = :id AND :note NOTNULL",
                     json_incref(values), error) &&
           sql_write(
               store,
               "INSERT INTO notes SELECT id, marked, :note, 0 FROM findings WHERE id = :id AND :note != ''",
               json_incref(values), error);
}

bool findings_mark_cause(Store *store, const char *cause, const char *state, const char *note,
                         const char *fixed_in, GError **error)
{
    static const char *const steps[] = {
        ("REPLACE INTO cause_marks SELECT :cause, max(:now, max(marked) + 1, max(last_seen) + 1,"
         "  (SELECT coalesce(max(marked), 0) + 1 FROM cause_marks)), :state, :fixed_in "
         "FROM findings WHERE cause = :cause"),
        ("REPLACE INTO cause_marks SELECT " COPY_KEY ", m.marked, m.state, m.fixed_in "
         "FROM findings JOIN cause_marks AS m ON key = cause WHERE cause = :cause"),
        ("UPDATE notes SET replaced = 1 WHERE :note NOTNULL AND (finding = :cause"
         "  OR finding IN (SELECT " COPY_KEY " FROM findings WHERE cause = :cause))"),
        ("REPLACE INTO notes SELECT key, marked, :note, 0 FROM cause_marks WHERE :note != '' AND (key = "
         ":cause"
         "  OR key IN (SELECT " COPY_KEY " FROM findings WHERE cause = :cause))"),
    };
    g_autoptr(json_t) values = json_pack("{s:s, s:s, s:o, s:o, s:I}", "cause", cause, "state", state, "note",
                                         json_text(note), "fixed_in", json_text(fixed_in), "now", now());
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(steps); i++) {
        ok = sql_write(store, steps[i], json_incref(values), error);
    }
    return ok;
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
    finding->cause = g_strdup(json_get_text(row, "cause"));
    finding->is_from_module = json_get_integer(row, "from_module");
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

#define CHOSEN                                                                                               \
    "(SELECT id FROM findings WHERE id BETWEEN :id AND :id || '~' OR cause BETWEEN :cause AND :cause || "    \
    "'~')"

/* Those whose id, or whose cause's, starts so. One of the two is NULL. */
static GPtrArray *load(Store *store, const char *id, const char *cause, GError **error)
{
    g_autoptr(json_t) values = json_pack("{s:o, s:o}", "id", json_text(id), "cause", json_text(cause));
    /* A cause's mark counts for a finding that has no mark as late. */
    g_autoptr(json_t) rows = sql_read(
        store,
        "SELECT id, cause, first_seen, last_seen, first_campaign, own.marked,"
        "  iif(fix.llvm ISNULL, state, 'fixed') AS state, coalesce(fix.llvm, fixed_in) AS fixed_in,"
        "  coalesce((SELECT group_concat(note, char(10)) FROM (SELECT note FROM notes"
        "    WHERE finding IN (id, cause, " COPY_KEY ") AND NOT replaced"
        "    GROUP BY note ORDER BY min(noted), note)),"
        "    'compiles on LLVM ' || fix.llvm) AS note,"
        "  (SELECT sum(count) FROM counts WHERE finding = id) AS count,"
        "  EXISTS (SELECT 1 FROM counts JOIN campaigns ON campaigns.id = campaign"
        "    WHERE finding = own.id AND command = 'check') AS from_module,"
        "  (SELECT max(seen) FROM sightings WHERE finding = id AND seen > coalesce(found, own.marked)"
        "   AND llvm >= coalesce(fix.llvm, fixed_in) COLLATE version) AS returned "
        "FROM (SELECT id, cause, cause_rank, first_seen, last_seen, first_campaign,"
        "    coalesce(c.marked, f.marked) AS marked, coalesce(c.state, f.state) AS state,"
        "    iif(c.key ISNULL, f.fixed_in, c.fixed_in) AS fixed_in"
        "  FROM findings AS f LEFT JOIN cause_marks AS c ON c.marked > f.marked AND c.key = (SELECT key"
        "    FROM cause_marks WHERE key IN (cause, " COPY_KEY ") ORDER BY marked DESC, key LIMIT 1)"
        "  WHERE id IN " CHOSEN ") AS own "
        "LEFT JOIN fixes AS fix ON (fix.finding, fix.marked) = (id, own.marked)"
        "  AND state IN ('new', 'reported') "
        "WHERE EXISTS (SELECT 1 FROM cases WHERE finding = id) ORDER BY id",
        json_incref(values), error);
    g_autoptr(json_t) cases =
        rows
            ? sql_read(store,
                       "SELECT finding AS id, llc_args AS llc_args_json, needs AS needs_json, llvm, types,"
                       "  target, title, kind, signature, message, oracle, site, trials AS trials_json,"
                       " witness AS witness_json, pass, log, backtrace, operation, ir, size, flaky, verdict,"
                       " evidence, fallback "
                       "FROM cases WHERE finding IN " CHOSEN " ORDER BY rank, llvm DESC, ir, llc_args, types",
                       json_incref(values), error)
            : NULL;
    g_autoptr(json_t) results =
        cases ? sql_read(store, "SELECT * FROM results WHERE finding IN " CHOSEN, json_incref(values), error)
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
    return findings;
}

GPtrArray *findings_load(Store *store, GError **error)
{
    return load(store, "", NULL, error);
}

GPtrArray *findings_load_cause(Store *store, const char *cause, GError **error)
{
    g_autoptr(GPtrArray) found = load(store, NULL, cause, error);
    bool is_one = found && found->len;
    for (guint i = 1; is_one && i < found->len; i++) {
        is_one = g_str_equal(((Finding *)found->pdata[i])->cause, ((Finding *)found->pdata[0])->cause);
    }
    if (found && !is_one) {
        (void)error_set(error, "%s: %s '%s'; `triage list --all` shows the ids", store_path(store),
                        found->len ? "several causes start with" : "holds no cause", cause);
    }
    return is_one ? g_steal_pointer(&found) : NULL;
}

Finding *findings_get(Store *store, const char *id, GError **error)
{
    g_autoptr(json_t) aliases = sql_read(store, "SELECT finding FROM aliases WHERE alias = :id",
                                         json_pack("{s:o}", "id", json_text(id)), error);
    const char *current = json_get_text(json_array_get(aliases, 0), "finding");
    g_autoptr(GPtrArray) found = aliases ? load(store, current ? current : id, NULL, error) : NULL;
    if (found && found->len == 1 && *id) {
        return g_ptr_array_steal_index(found, 0);
    }
    if (found) {
        (void)error_set(error, "%s: %s '%s'; `triage list --findings --all` shows the ids", store_path(store),
                        found->len && *id ? "several findings start with" : "holds no finding", id);
    }
    return NULL;
}
