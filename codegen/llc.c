#include "codegen/llc.h"

#include "base/process.h"
#include "base/text.h"
#include "codegen/module.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum {
    SHELL_SIGNAL_BASE = 128, /* how a wrapper script passes on its child's signal */
};

char *llc_find(const char *choice, GError **error)
{
    char *path = g_find_program_in_path(choice);
    if (!path) {
        (void)error_set(error, "--llc %s: no such program", choice);
    }
    return path;
}

char *llc_ask(const Llc *llc, const char *option, GError **error)
{
    g_auto(ProcessResult) result = {0};
    char *argv[] = {(char *)llc->path, (char *)option, NULL};
    return process_run(argv, NULL, llc->limits.timeout_ms, 0, &result, error)
               ? g_strconcat(result.output->str, result.errors->str, NULL)
               : NULL;
}

GStrv llc_architectures(const char *banner)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(banner, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *name = text_capture(*line, "^    (\\S+) +- ");
        if (name) {
            g_strv_builder_add(names, name);
        }
    }
    return g_strv_builder_end(names);
}

static Outcome *success(const char *log, const GString *output)
{
    Outcome *outcome = outcome_new(KIND_OK, "");
    g_free(outcome->log);
    outcome->log = g_utf8_make_valid(log, -1);
    outcome->result = json_object();
    outcome->output = g_bytes_new_take(g_memdup2(output->str, output->len + 1), output->len);
    return outcome;
}

/* NULL unless llc gave up before it compiled anything. */
static Outcome *rejection(const char *log)
{
    g_autofree char *syntax = text_capture(log, "(?s)error: [^\\n]*<stdin>:((?:\\d+:\\d+:)? error: .*)");
    g_autofree char *verifier = text_capture(
        log, "(?s)\\A(.*?)^[^\\n]*(?:input module (?:cannot be verified|is broken)|Broken module found)");
    g_autofree char *usage =
        text_capture(log, "(Unknown command line argument '.*?'|for the -+\\S+ option: .*|"
                          "unable to get target for '.*?'|No available targets .*)");
    const char *reason = syntax ? g_strchug(syntax) : verifier ? verifier : usage;
    if (!reason || strstr(log, "Running pass '")) {
        return NULL;
    }
    Outcome *outcome = outcome_new(KIND_INVALID, reason);
    outcome->result = json_pack("{s:O*}", "unreadable", syntax ? json_true() : NULL);
    return outcome;
}

static Outcome *failure(const ProcessResult *result)
{
    int status = WIFEXITED(result->status) ? WEXITSTATUS(result->status) : 0;
    int number = WIFSIGNALED(result->status) ? WTERMSIG(result->status) : MAX(status - SHELL_SIGNAL_BASE, 0);
    const char *name = number ? sigabbrev_np(number) : NULL;
    FailureKind ending = result->timed_out || number == SIGXCPU ? KIND_HANG : name ? KIND_SIGNAL : KIND_FATAL;
    g_autofree char *how = ending == KIND_HANG     ? g_strdup("did not finish within the time limit")
                           : ending == KIND_SIGNAL ? g_strconcat("SIG", name, NULL)
                                                   : g_strdup_printf("exited with status %d", status);
    Outcome *outcome = outcome_from_log(result->errors->str, ending, how);
    outcome->is_refusal = status == 1;
    return outcome;
}

static Outcome *call(const Llc *llc, const Target *target, const char *mode, GBytes *input, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* Naming the frames of a crash takes far longer than compiling. */
    g_strv_builder_add_many(builder, llc->path, "-disable-symbolication", "-o", "-", mode, NULL);
    g_auto(GStrv) flags = target ? target_arguments(target) : g_new0(char *, 1);
    g_strv_builder_addv(builder, (const char **)flags);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(ProcessResult) result = {0};
    if (!process_run(argv, input, llc->limits.timeout_ms, llc->limits.memory_mb, &result, error)) {
        return NULL;
    }
    if (result.status == 0) {
        return success(result.errors->str, result.output);
    }
    Outcome *rejected = rejection(result.errors->str);
    return rejected ? rejected : failure(&result);
}

static GBytes *bytes_of(char *text)
{
    return g_bytes_new_take(text, strlen(text));
}

/* Stopped before its first pass, llc prints MIR, whose first document is the IR, indented. */
static Outcome *read_module(const Llc *llc, const Target *target, GBytes *input, GError **error)
{
    Target plain = {.triple = target ? target->triple : NULL, .level = "0"};
    g_autoptr(Outcome) outcome = call(llc, &plain, "-stop-before=pre-isel-intrinsic-lowering", input, error);
    if (!outcome || outcome->kind == KIND_INVALID) {
        return g_steal_pointer(&outcome);
    }
    const char *start = strstr(outcome_text(outcome), "--- |\n");
    const char *end = start ? strstr(start, "\n...") : NULL;
    if (!end) {
        g_autofree char *message =
            g_strconcat("llc failed while reading the module: ", outcome->message, NULL);
        return outcome_new(KIND_INVALID, message);
    }
    g_autofree char *indented = g_strndup(start, end + 1 - start);
    g_bytes_unref(outcome->output);
    outcome->output = bytes_of(text_replace(indented, "\\A--- \\|\\n|^  ", ""));
    return g_steal_pointer(&outcome);
}

/* LLVM drops debug information of a version that it does not know. */
static Outcome *read_stripped(const Llc *llc, const Target *target, GBytes *input, GError **error)
{
    g_autoptr(Outcome) outcome = read_module(llc, target, input, error);
    if (!outcome || !strstr(outcome_text(outcome), "!\"Debug Info Version\"")) {
        return g_steal_pointer(&outcome);
    }
    g_autoptr(GBytes) outdated =
        bytes_of(text_replace(outcome_text(outcome), "(?<=!\"Debug Info Version\", i32 )\\d+", "0"));
    return read_module(llc, target, outdated, error);
}

static Outcome *describe_target(const Llc *llc, const Target *target, GError **error)
{
    if (target->cpu || target->features) {
        return call(llc, target, NULL, NULL, error);
    }
    Outcome *outcome = read_module(llc, target, NULL, error);
    if (outcome && outcome->kind == KIND_OK) {
        g_autofree char *layout = text_capture(outcome_text(outcome), "^target datalayout = \"(.*)\"");
        json_object_set_new(outcome->result, "layout", json_text(layout ? layout : ""));
    }
    return outcome;
}

/* An unknown llvm.* function compiles to a plain call, so its name is an operand in the assembly. */
static Outcome *unknown_intrinsic(const char *assembly)
{
    g_autofree char *name = strstr(assembly, "llvm.")
                                ? text_capture(assembly, "^[ \\t]*[a-z][^\\n;#\"/]*?[ \\t(,](llvm\\.[\\w.]+)")
                                : NULL;
    return name ? outcome_unknown_intrinsic(name) : NULL;
}

static Outcome *compile(const Llc *llc, const Target *target, const json_t *arguments, GBytes *input,
                        GError **error)
{
    Target typed = *target;
    char *type = json_is_true(json_object_get(arguments, "object"))     ? "-filetype=obj"
                 : json_is_true(json_object_get(arguments, "assembly")) ? "-filetype=asm"
                                                                        : NULL;
    target_apply_arguments(&typed, (char *[]){type, NULL}, NULL);
    g_autoptr(Outcome) outcome = call(
        llc, &typed, typed.flags && strstr(typed.flags, "-filetype=") ? NULL : "-filetype=asm", input, error);
    Outcome *bad = outcome ? unknown_intrinsic(outcome_text(outcome)) : NULL;
    return bad ? bad : g_steal_pointer(&outcome);
}

Outcome *llc_run(const Llc *llc, const Target *target, JobFunction job, const json_t *arguments,
                 GBytes *input, GError **error)
{
    if (job == module_compile_job) {
        return compile(llc, target, arguments, input, error);
    }
    if (job == module_read_job) {
        return json_is_true(json_object_get(arguments, "strip")) ? read_stripped(llc, target, input, error)
                                                                 : read_module(llc, target, input, error);
    }
    return job == module_describe_target_job
               ? describe_target(llc, target, error)
               : outcome_new(KIND_INVALID, "this needs a libLLVM, for which --llc cannot stand in");
}
