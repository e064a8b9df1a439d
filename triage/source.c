#include "triage/source.h"

#include "codegen/file.h"
#include "codegen/machine.h"
#include "codegen/module.h"
#include "codegen/text.h"
#include "triage/mismatch.h"

#include <string.h>

enum {
    BYTES_PER_LIMIT = 500000, /* of IR, which get the time of one small case */
    MEMORY_PER_BYTE = 64,
};

Source *source_open(const char *path, GError **error)
{
    GBytes *bytes = file_read(path, error);
    if (!bytes) {
        return NULL;
    }
    Source *source = g_new0(Source, 1);
    *source = (Source){g_strdup(g_str_equal(path, "-") ? "<stdin>" : path), bytes};
    return source;
}

void source_free(Source *source)
{
    if (source) {
        g_free(source->path);
        g_bytes_unref(source->bytes);
        g_free(source->text);
        g_free(source);
    }
}

static const char *raw_text(const Source *source)
{
    return g_bytes_get_size(source->bytes) ? g_bytes_get_data(source->bytes, NULL) : "";
}

/* The llc flags of the first RUN line that calls llc, without its input, output and what follows a pipe. */
static bool apply_run_line(const char *text, Target *target, GError **error)
{
    g_autofree char *joined = text_replace(text, "\\\\[ \\t]*\\n\\s*;+\\s*RUN:", " ");
    g_autofree char *command =
        text_capture(joined, "^\\s*;+\\s*RUN:.*?(?<![\\w-])llc(?:-\\d+)?[ \\t]+((?:'[^'\\n]*'|[^|;&\\n])*)");
    g_autofree char *flags =
        command ? text_replace(command,
                               "(?:\\d?>>?|<)\\s*\\S*|(?<!\\S)-o(?:=|\\s+)\\S+|(?<!\\S)(?:%s|-)(?!\\S)", " ")
                : NULL;
    g_auto(GStrv) words = NULL;
    return !flags || !*g_strstrip(flags) ||
           (g_shell_parse_argv(flags, NULL, &words, error) && target_apply_arguments(target, words, error));
}

Limits source_limits(const Source *source, Limits limits)
{
    size_t size = source->text ? strlen(source->text) : g_bytes_get_size(source->bytes);
    guint64 timeout_ms = limits.timeout_ms + (guint64)limits.timeout_ms * (size / BYTES_PER_LIMIT);
    return (Limits){MIN(timeout_ms, G_MAXINT), limits.memory_mb + (size >> 20) * MEMORY_PER_BYTE};
}

static bool read_through_llvm(Source *source, Compiler *compiler, const Target *target, GError **error)
{
    Limits limits = compiler_limits(compiler);
    compiler_set_limits(compiler, source_limits(source, limits));
    g_autoptr(Outcome) outcome = compiler_run(compiler, target, module_read_job, NULL, source->bytes, 0);
    compiler_set_limits(compiler, limits);
    if (outcome->kind == KIND_OK) {
        g_free(source->text);
        source->text = g_strdup(outcome_text(outcome));
        return true;
    }
    if (!compiler_is_sound(compiler, error)) {
        return false;
    }
    g_autofree char *message = g_strchomp(g_strdup(outcome->log));
    g_autofree char *explanation =
        mismatch_explain(compiler, message, file_is_bitcode(raw_text(source)) ? "" : raw_text(source));
    if (json_object_get(outcome->result, "unreadable") && !explanation) {
        return error_unavailable(
            error,
            "%s:%s%s\nLLVM %s cannot read this. If a newer LLVM wrote it, choose that one with --llvm.",
            source->path, g_ascii_isdigit(*message) ? "" : " ", message, compiler_version(compiler));
    }
    return error_set(error, "%s: invalid IR: %s%s%s", source->path, message, explanation ? "\n" : "",
                     explanation ? explanation : "");
}

/* LLVM would only warn, and compile the function for its oldest CPU. */
static bool check_function_cpus(const char *text, Compiler *compiler, const Target *target, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex("^\\s*(?:attributes #|define ).*\"target-cpu\"=\"([^\"]+)\""), text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *cpu = g_match_info_fetch(match, 1);
        if (!machine_validate(compiler, &(Target){.triple = target->triple, .cpu = text_intern(cpu)},
                              error)) {
            g_prefix_error(error, "\"target-cpu\": ");
            return false;
        }
    }
    return true;
}

bool source_choose_target(Source *source, Compiler *compiler, const Target *chosen, GError **error)
{
    bool is_bitcode = file_is_bitcode(raw_text(source));
    if (is_bitcode && !read_through_llvm(source, compiler, NULL, error)) {
        return false;
    }
    const char *text = is_bitcode ? source->text : raw_text(source);
    g_autofree char *triple = text_capture(text, "^\\s*target triple\\s*=\\s*\"([^\"]+)\"");
    Target target = {.triple = text_intern(triple)};
    /* A profile or a triple on the command line replaces the RUN line whole: its CPU may be another target's.
     */
    if (!chosen->triple && !chosen->architecture && !apply_run_line(text, &target, error)) {
        g_prefix_error(error, "%s: RUN line: ", source->path);
        return false;
    }
    target_overlay(&target, chosen);
    if (!target_settle(&target)) {
        return error_set(error,
                         "%s: has no target triple and no `; RUN: llc` line; give -t NAME or -mtriple=TRIPLE",
                         source->path);
    }
    g_autofree char *cpu = text_capture(text, "^attributes #.*\"target-cpu\"=\"([^\"]+)\"");
    g_auto(GStrv) cpus = machine_cpus(compiler, &target);
    bool is_own = triple && backend_for_triple(triple) == target_backend(&target);
    if (cpu && !target.cpu && (is_own || g_strv_contains((const char *const *)cpus, cpu))) {
        target.cpu = text_intern(cpu);
    }
    source->target = target;
    if (!machine_validate(compiler, &target, error) ||
        ((is_own || !triple) && !check_function_cpus(text, compiler, &target, error))) {
        g_prefix_error(error, "%s: ", source->path);
        return false;
    }
    return true;
}

bool source_read(Source *source, Compiler *compiler, GError **error)
{
    return read_through_llvm(source, compiler, source->target.triple ? &source->target : NULL, error);
}

Source *source_load(const char *path, Compiler *compiler, const Target *chosen, GError **error)
{
    g_autoptr(Source) source = source_open(path, error);
    bool ok = source && source_choose_target(source, compiler, chosen, error) &&
              source_read(source, compiler, error);
    return ok ? g_steal_pointer(&source) : NULL;
}
