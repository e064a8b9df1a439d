#include "triage/replay.h"

#include "codegen/file.h"
#include "codegen/module.h"
#include "triage/expectation.h"
#include "triage/source.h"

/* An outside llc does not say in which pass it was stopped. */
static bool is_bare_hang(const char *one, const char *other)
{
    return g_str_equal(one, "hang") && g_str_has_prefix(other, "hang: ");
}

static ReplayStatus compare(const char *expected, const char *actual)
{
    if (expected && (is_bare_hang(expected, actual) || is_bare_hang(actual, expected))) {
        return REPLAY_SAME;
    }
    return !expected                       ? REPLAY_NEW
           : g_str_equal(expected, actual) ? REPLAY_SAME
           : g_str_equal(actual, "ok")     ? REPLAY_FIXED
           : g_str_equal(expected, "ok")   ? REPLAY_REGRESSED
                                           : REPLAY_CHANGED;
}

ReplayResult *replay_file(Compiler *compiler, const char *label, const char *path, const Target *chosen,
                          GError **error)
{
    gint64 start_us = g_get_monotonic_time();
    g_autoptr(Source) source = source_open(path, error);
    if (!source) {
        return NULL;
    }
    g_autoptr(ReplayResult) result = g_new0(ReplayResult, 1);
    *result = (ReplayResult){g_strdup(path), g_strdup(label), REPLAY_SKIPPED,
                             .llvm = g_strdup(compiler_version(compiler)), .kind = KIND_INVALID};
    const char *text = g_bytes_get_size(source->bytes) ? g_bytes_get_data(source->bytes, NULL) : "";
    result->expected = file_is_bitcode(text) ? NULL : expectation_find(text, label);

    g_autoptr(GError) problem = NULL;
    if (source_choose_target(source, compiler, chosen, &problem)) {
        g_autoptr(Outcome) outcome =
            compiler_run(compiler, &source->target, module_compile_job, NULL, source->bytes, COMPILE_FRESH);
        /* Reading it again gives the reason in words. A verifier of another version may be stricter, too. */
        if (outcome->kind != KIND_INVALID || source_read(source, compiler, &problem)) {
            result->kind = outcome->kind;
            result->actual = expectation_of(outcome->kind, outcome->signature);
            result->status = compare(result->expected, result->actual);
        } else if (!result->expected && strstr(text, "; EXPECT ")) {
            problem->code = ERROR_UNAVAILABLE;
        }
    }
    /* An LLVM for which a result is written down has read the file before, so the file is damaged. */
    if (problem && (problem->code != ERROR_UNAVAILABLE || (result->expected && source->target.triple &&
                                                           strstr(problem->message, "cannot read this")))) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    result->reason = problem ? g_strndup(problem->message, strcspn(problem->message, "\n")) : NULL;
    result->seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    return compiler_is_sound(compiler, error) ? g_steal_pointer(&result) : NULL;
}

bool replay_update(const ReplayResult *result, const char *label, GError **error)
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
    g_autofree char *updated = expectation_set(text, label, result->actual);
    return file_write(result->path, updated, -1, error);
}
