/*
 * Where both hold a row, each rule takes a minimum, a maximum or a union, which is why order and repetition
 * do not matter. Nothing is added up, and a tie is broken by the rest of the row.
 */
#include "db/merge.h"

#include "db/sql.h"

/* clang-format off */
static const struct {
    const char *read;
    const char *write;
} rules[] = {
    {"SELECT * FROM campaigns",
     "INSERT INTO campaigns "
     "VALUES (:id, :command, :llvm, :targets, :seed, :started, :seconds, :runs, :shard, :shards) "
     "ON CONFLICT DO UPDATE SET seconds = max(seconds, :seconds), runs = max(runs, :runs)"},

    {"SELECT * FROM findings",
     "INSERT INTO findings (id, scheme, first_seen, last_seen, first_campaign) "
     "VALUES (:id, :scheme, :first_seen, :last_seen, :first_campaign) "
     "ON CONFLICT DO UPDATE SET last_seen = max(last_seen, :last_seen),"
     "  first_seen = min(first_seen, :first_seen), first_campaign = iif("
     "    (:first_seen, :first_campaign) < (first_seen, first_campaign), :first_campaign, first_campaign)"},
    {"SELECT * FROM findings WHERE marked",
     "UPDATE findings SET (marked, state, fixed_in) = (:marked, :state, :fixed_in) "
     "WHERE id = :id AND (:marked, :state, quote(:fixed_in)) > (marked, state, quote(fixed_in))"},
    {"SELECT * FROM findings",
     "UPDATE findings SET (cause_rank, cause) = (:cause_rank, :cause) "
     "WHERE id = :id AND (:cause_rank, :cause) < (cause_rank, cause)"},
    {"SELECT * FROM cause_marks",
     "INSERT INTO cause_marks VALUES (:key, :marked, :state, :fixed_in) "
     "ON CONFLICT DO UPDATE SET (marked, state, fixed_in) = (:marked, :state, :fixed_in) "
     "WHERE (:marked, :state, quote(:fixed_in)) > (marked, state, quote(fixed_in))"},
    {"SELECT * FROM notes",
     "INSERT INTO notes VALUES (:finding, :noted, :note, :replaced) "
     "ON CONFLICT DO UPDATE SET replaced = max(replaced, :replaced)"},
    {"SELECT * FROM fixes",
     "INSERT INTO fixes VALUES (:finding, :marked, :llvm, :found) "
     "ON CONFLICT DO UPDATE SET (found, llvm) = (:found, :llvm) WHERE (:found, :llvm) > (found, llvm)"},

    {"SELECT * FROM aliases",
     "INSERT INTO aliases VALUES (:alias, :finding) "
     "ON CONFLICT DO UPDATE SET finding = max(finding, :finding)"},

    {"SELECT * FROM cases",
     "REPLACE INTO cases "
     "SELECT :finding, :llvm, :llc_args, :types, :target, :title, :kind, :signature, :message, :pass, :log,"
     "  :backtrace, :operation, :ir, :size, :flaky, :verdict, :needs, :evidence, :fallback,"
     " :oracle, :site, :trials, :witness "
     "WHERE NOT EXISTS (SELECT 1 FROM cases"
     "  WHERE (finding, llvm, llc_args, types) = (:finding, :llvm, :llc_args, :types)"
     "  AND (rank, ir, fallback IS NULL, trials IS NULL, json_array(trials, fallback, target, title, kind, signature, message,"
     "       pass, log, backtrace, operation, verdict, needs, evidence, oracle, site, witness))"
     "  <= (:rank, :ir, :fallback IS NULL, :trials IS NULL,"
     "      json_array(:trials, :fallback, :target, :title, :kind, :signature,"
     "      :message, :pass, :log, :backtrace, :operation, :verdict, :needs, :evidence, :oracle, :site,"
" :witness)))"},
    {"SELECT * FROM examples", SQL_ADD_EXAMPLE(":finding")},

    {"SELECT * FROM counts",
     "INSERT INTO counts VALUES (:finding, :campaign, :count) "
     "ON CONFLICT DO UPDATE SET count = max(count, :count)"},

    {"SELECT * FROM sightings",
     "INSERT INTO sightings VALUES (:finding, :llvm, :seen) "
     "ON CONFLICT DO UPDATE SET seen = max(seen, :seen)"},

    {"SELECT * FROM results",
     "INSERT INTO results VALUES (:finding, :llvm, :kind, :message, :tried) "
     "ON CONFLICT DO UPDATE SET (tried, kind, message) = (:tried, :kind, :message) "
     "WHERE (:tried, :kind, :message) > (tried, kind, message)"},

    {"SELECT * FROM support",
     "REPLACE INTO support "
     "SELECT :llvm, :llc_args, :form, :target, :operation, :types, :kind, :finding, :verdict, :needs,"
     "  :fallback, :tried "
     "WHERE NOT EXISTS (SELECT 1 FROM support WHERE (llvm, llc_args, form) = (:llvm, :llc_args, :form)"
     "  AND (tried, fallback NOTNULL,"
     "       json_array(target, operation, types, kind, finding, verdict, needs, fallback))"
     "  >= (:tried, :fallback NOTNULL,"
     "      json_array(:target, :operation, :types, :kind, :finding, :verdict, :needs, :fallback)))"},

    {"SELECT * FROM steering",
     "INSERT INTO steering VALUES (:llvm, :llc_args, :trait, :failures) "
     "ON CONFLICT DO UPDATE SET failures = max(failures, :failures)"},

    {"SELECT * FROM queue",
     "INSERT INTO queue VALUES (:triple, :hash, :llvm, :llc_args, :ir) "
     "ON CONFLICT DO UPDATE SET (llvm, llc_args, ir) = (:llvm, :llc_args, :ir) "
     "WHERE (:llvm, :llc_args, :ir) > (llvm, llc_args, ir)"},

    {"SELECT * FROM coverage",
     "INSERT INTO coverage VALUES (:library, :triple, :word, :bits) "
     "ON CONFLICT DO UPDATE SET bits = bits | :bits"},

    {"SELECT * FROM progress",
     "INSERT INTO progress VALUES (:campaign, :target, :seconds, :runs, :positions, :opcodes, :findings) "
     "ON CONFLICT DO UPDATE SET runs = max(runs, :runs), positions = max(positions, :positions),"
     "  opcodes = max(opcodes, :opcodes), findings = max(findings, :findings)"},
};
/* clang-format on */

bool merge_store(Store *target, Store *source, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(json_t) rows = sql_read(source, rules[i].read, NULL, error);
        ok = rows != NULL;
        for (size_t k = 0; ok && k < json_array_size(rows); k++) {
            ok = sql_write(target, rules[i].write, json_incref(json_array_get(rows, k)), error);
        }
    }
    return ok;
}
