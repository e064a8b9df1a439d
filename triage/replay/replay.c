#include "triage/replay/replay.h"

#include "base/file.h"
#include "base/output.h"
#include "base/text.h"
#include "codegen/target/machine.h"
#include "triage/input/source.h"
#include "triage/oracle/oracle.h"
#include "triage/replay/expectation.h"

static ReplayStatus compare(const char *expected, const char *actual)
{
    return !expected                              ? REPLAY_NEW
           : expectation_allows(expected, actual) ? REPLAY_SAME
           : g_str_equal(actual, "ok")            ? REPLAY_FIXED
           : expectation_allows(expected, "ok")   ? REPLAY_REGRESSED
                                                  : REPLAY_CHANGED;
}

/* Fails with ERROR_UNAVAILABLE where the case is to be skipped. */
static bool try_source(Compiler *compiler, Source *source, const Target *chosen, const char *oracles,
                       bool has_expectations, ReplayResult *result, GError **error)
{
    bool was_tried_here = result->expected && !result->baseline;
    Request request;
    if (!source_choose_target(source, compiler, chosen, error)) {
        /* A build may leave out a whole back end. Whatever else it lacks, it had when the result was written.
         */
        const Target *target = &source->target;
        bool lacks_backend =
            target->triple && backend_is_known(target_backend(target)) && !machine_exists(compiler, target);
        (*error)->code = was_tried_here && !lacks_backend ? ERROR_FAILED : (*error)->code;
        return false;
    }
    source_note_further_runs(source);
    if (!source_request(source, compiler, oracles, &request, error)) {
        return false;
    }
    g_autoptr(Outcome) outcome = oracle_ask_bytes(&request, source->bytes);
    if (oracle_gave_no_answer(outcome)) {
        g_set_error(error, TRIAGE_ERROR, oracles ? ERROR_UNCHECKED : ERROR_UNAVAILABLE, "%s: %s",
                    source->path, outcome->message);
        return false;
    }
    if (outcome->kind == KIND_INVALID) {
        /* Reading it again gives the reason in words. Another version's parser and verifier may be stricter,
         * but an LLVM for which a result is written down has read the file before. */
        if (source_read(source, compiler, error)) {
            return error_set(error, "%s: %s", source->path, outcome->message);
        }
        bool is_unmerged = text_matches(source_own_text(source), "^(?:<{7}|>{7}) ");
        (*error)->code = was_tried_here || is_unmerged ? ERROR_FAILED
                         : has_expectations            ? ERROR_UNAVAILABLE
                                                       : (*error)->code;
        return false;
    }
    if (outcome_is_unknown_intrinsic(outcome) && !was_tried_here) {
        return error_unavailable(error, "%s: %s", source->path, outcome->message);
    }
    if (outcome->kind == KIND_OK && source->target.lacks_flags &&
        compare(result->expected, "ok") == REPLAY_FIXED) {
        return error_unavailable(error, "%s: compiles, but without the flags that were left out",
                                 source->path);
    }
    result->kind = outcome_is_unknown_intrinsic(outcome) ? KIND_INVALID : outcome->kind;
    result->actual = expectation_of(outcome->kind, outcome->signature);
    result->log = kind_is_failure(outcome->kind) ? g_strdup(outcome->log) : NULL;
    result->status = compare(result->expected, result->actual);
    return true;
}

static bool replay(Compiler *compiler, const Target *chosen, const char *oracles, ReplayResult *result,
                   GError **error)
{
    g_autoptr(Source) source = source_open(result->path, error);
    g_autoptr(GArray) expectations =
        source ? expectations_read(source_own_text(source), source->path, error) : NULL;
    if (!expectations) {
        return false;
    }
    const Expectation *own = expectations_find(expectations, result->label);
    const Expectation *older =
        own ? NULL : expectations_find_older(expectations, result->label, compiler_major(compiler));
    for (guint i = 0; !own && !older && i < expectations->len; i++) {
        const Expectation *one = &g_array_index(expectations, Expectation, i);
        if (text_matches(one->label, "(?i)^(?:v|llvm[_-]?)\\d|^\\d+[^\\d.-]|^\\d+-\\d+$")) {
            return error_set(
                error,
                "%s:%u: EXPECT %s names no LLVM here: write a major version, such as 22, or give --label %s",
                source->path, one->line, one->label, one->label);
        }
    }
    result->expected = own || older ? g_strdup((own ? own : older)->text) : NULL;
    result->baseline = older ? g_strdup(older->label) : NULL;
    return try_source(compiler, source, chosen, oracles, expectations->len, result, error);
}

ReplayResult *replay_file(Compiler *compiler, const char *label, const char *path, const Target *chosen,
                          const char *oracles)
{
    gint64 start_us = g_get_monotonic_time();
    ReplayResult *result = g_new0(ReplayResult, 1);
    *result = (ReplayResult){g_strdup(path), g_strdup(label), .llvm = g_strdup(compiler_version(compiler)),
                             .kind = KIND_INVALID};
    g_autoptr(GError) problem = NULL;
    if (!replay(compiler, chosen, oracles, result, &problem)) {
        bool is_skipped = g_error_matches(problem, TRIAGE_ERROR, ERROR_UNAVAILABLE);
        result->status = is_skipped ? REPLAY_SKIPPED : REPLAY_ERROR;
        result->reason = g_strndup(problem->message, strcspn(problem->message, "\n"));
        result->log = g_strdup(problem->message);
    }
    result->seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    return result;
}

bool replay_update(const ReplayResult *result, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(result->path, &text, NULL, error)) {
        return false;
    }
    if (file_is_bitcode(text)) {
        return error_set(error,
                         "%s: bitcode has no comments to hold an expectation; turn it into .ll with llvm-dis",
                         result->path);
    }
    g_autoptr(GArray) expectations = expectations_read(text, result->path, error);
    g_autofree char *updated =
        expectations ? expectations_set(expectations, text, result->label, result->actual) : NULL;
    return updated && output_write(result->path, OUTPUT_MODULE, updated, -1, error);
}
