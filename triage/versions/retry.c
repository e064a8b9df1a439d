#include "triage/versions/retry.h"

#include "base/text.h"
#include "triage/evidence/trials.h"
#include "triage/judge/rank.h"
#include "triage/versions/try_case.h"

#include <string.h>

/* The best case may be mended while the same error remains on another type or CPU. */
static bool compiles_every_case(Compiler *compiler, const Finding *finding)
{
    for (guint i = 0; i < finding->cases->len; i++) {
        const Case *one = finding->cases->pdata[i];
        g_autoptr(Outcome) outcome = try_case(compiler, one);
        if (outcome->kind != KIND_OK) {
            return false;
        }
    }
    return true;
}

static bool mark_if_fixed(Store *store, Finding *finding, const GPtrArray *compilers, GError **error)
{
    const Result *fix = text_has_word("new reported", finding->state) ? versions_fix(finding->results) : NULL;
    const char *oldest = NULL;
    for (guint i = 0; fix && i < compilers->len; i++) {
        const char *version = compiler_version(compilers->pdata[i]);
        if (strverscmp(version, fix->llvm) >= 0 && (!oldest || strverscmp(version, oldest) < 0) &&
            compiles_every_case(compilers->pdata[i], finding)) {
            oldest = version;
        }
    }
    return !oldest || findings_note_fix(store, finding, oldest, error);
}

/* What a campaign has not done: for a finding from `check`, or from an older release. Returns the case. */
static const Case *add_trials(const Finding *finding, const GPtrArray *compilers)
{
    Case *one = (Case *)finding->example;
    for (guint i = 0; one->verdict == VERDICT_BUG && !one->trials && !one->stored_flags && i < compilers->len;
         i++) {
        if (g_str_equal(compiler_version(compilers->pdata[i]), one->llvm)) {
            trials_try_neighbours(compilers->pdata[i], one);
            if (rank_is_promising(rank_case(one))) {
                trials_try_clang(one);
            }
            return one;
        }
    }
    return NULL;
}

bool retry_finding(Store *store, Finding *finding, const GPtrArray *compilers, GError **error)
{
    const Case *best = finding_best(finding);
    g_autoptr(GPtrArray) results = versions_new();
    bool ok = try_case_on_each(compilers, best, results, error);
    for (guint i = 0; ok && i < results->len; i++) {
        const Result *result = results->pdata[i];
        versions_add(finding->results, result->llvm, result->kind, result->message);
    }
    const Case *tried = ok ? add_trials(finding, compilers) : NULL;
    /* Writing comes last, so that the database is not locked while LLVM works. */
    ok = ok && mark_if_fixed(store, finding, compilers, error) &&
         (!tried || findings_update_case(store, tried, error));
    for (guint i = 0; ok && i < results->len; i++) {
        const Result *result = results->pdata[i];
        ok = result->kind == KIND_INVALID ||
             findings_set_result(store, finding->id, result->llvm, result->kind, result->message, error);
    }
    return ok && store_commit(store, error);
}
