#include "cli/command.h"

#include "codegen/file.h"
#include "codegen/text.h"
#include "reports/fields.h"
#include "triage/expand.h"
#include "triage/lower.h"
#include "triage/miscompile.h"
#include "triage/source.h"

#include <stdio.h>
#include <string.h>

static char *output_path;
static GStrv forced_lists;
static gboolean also_tries;
static gboolean lists_requests;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output_path,
     "Write to OUT, as bitcode if it ends in .bc (default: standard output)", "OUT"},
    {"force", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&forced_lists,
     "Expand these without trying: pow, frem:double, ... or all", "OP[:TYPE],..."},
    {"try", 0, 0, G_OPTION_ARG_NONE, &also_tries, "With --force: go on to expand whatever still fails"},
    {"list", 0, 0, G_OPTION_ARG_NONE, &lists_requests,
     "Print the OP:TYPE requests that give this result, not the module"},
    {0},
};

static json_t *parse_forced(void)
{
    json_t *requests = json_array();
    for (char **list = forced_lists; list && *list; list++) {
        /* A struct type has commas of its own. */
        g_auto(GStrv) items = g_regex_split(text_regex(",(?![^{]*})"), *list, 0);
        for (char **item = items; *item; item++) {
            char *colon = strchr(*item, ':');
            if (colon) {
                *colon = '\0';
            }
            json_array_append_new(requests, json_pack("{s:s, s:s*}", "operation", g_strstrip(*item), "type",
                                                      colon ? g_strstrip(colon + 1) : NULL));
        }
    }
    return requests;
}

static bool write_module(Compiler *compiler, const Source *source, const char *ir, GError **error)
{
    bool as_bitcode = output_path && g_str_has_suffix(output_path, ".bc");
    g_autoptr(Outcome) written = expand_write(compiler, ir, as_bitcode);
    if (written->kind != KIND_OK) {
        return error_set(error, "%s: the lowered module is invalid, which is our bug: %s", source->path,
                         written->message);
    }
    /* A RUN line may be all that names the target. */
    const char *input = g_bytes_get_size(source->bytes) ? g_bytes_get_data(source->bytes, NULL) : "";
    bool has_run_line = !as_bitcode && source->target.triple && !file_is_bitcode(input) &&
                        text_matches(input, "^\\s*;+\\s*RUN:.*llc");
    g_autofree char *header =
        has_run_line ? case_file_text(&(Case){.target = source->target, .ir = ""}) : NULL;
    g_autoptr(GString) text = g_string_new(header);
    g_string_append_len(text, outcome_text(written), (gssize)g_bytes_get_size(written->output));
    return file_write(output_path ? output_path : "-", text->str, (gssize)text->len, error);
}

static void print_entries(const char *path, const json_t *report, const char *key, const char *verb,
                          const char *note)
{
    const json_t *list = json_object_get(report, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        fprintf(stderr, "%s: %s %s on %s", path, verb, json_get_text(entry, "operation"),
                json_get_text(entry, "type"));
        if (json_get_integer(entry, "count") > 1) {
            fprintf(stderr, " (%" G_GINT64_FORMAT " times)", json_get_integer(entry, "count"));
        }
        const char *text = json_get_text(entry, note);
        /* "replaced llvm.pow: pow" would say nothing. */
        if (!g_str_has_suffix(json_get_text(entry, "operation"), text)) {
            fprintf(stderr, ": %s", text);
        }
        if (json_object_get(entry, "force")) {
            fprintf(stderr, "; add --force %s --try", json_get_text(entry, "force"));
        }
        fputc('\n', stderr);
    }
}

static void print_report(Compiler *compiler, const Source *source, const json_t *report,
                         const Outcome *outcome)
{
    print_entries(source->path, report, "replaced", "replaced", "expansion");
    print_entries(source->path, report, "refused", "error: cannot replace", "refusal");
    print_entries(source->path, report, "miscompiled", "warning: LLVM miscompiles", "problem");
    bool has_changed = json_array_size(json_object_get(report, "replaced"));
    g_autofree char *flags = outcome ? target_command_line(&source->target) : NULL;
    if (outcome && outcome->kind != KIND_OK) {
        fprintf(stderr, "%s: error: still fails on LLVM %s with %s: %s\n", source->path,
                compiler_version(compiler), flags, outcome->message);
    } else if (outcome) {
        fprintf(stderr, "%s: %s on LLVM %s with %s\n", source->path,
                has_changed ? "now compiles" : "compiles as it is", compiler_version(compiler), flags);
    } else if (!has_changed) {
        fprintf(stderr, "%s: nothing was replaced\n", source->path);
    }
}

static void print_requests(const json_t *requests)
{
    for (size_t i = 0; i < json_array_size(requests); i++) {
        const json_t *request = json_array_get(requests, i);
        const char *type = json_get_text(request, "type");
        printf("%s%s%s\n", json_get_text(request, "operation"), type ? ":" : "", type ? type : "");
    }
}

static Lowering *lower(Compiler *compiler, Source *source, const Target *chosen, GError **error)
{
    bool tries = !forced_lists || also_tries;
    bool needs_target = tries || chosen->triple || chosen->architecture;
    /* Otherwise the file's own target serves only for warnings, and may be one that LLVM lacks. */
    if (!source_choose_target(source, compiler, chosen, needs_target ? error : NULL)) {
        source->target = (Target){0};
        if (needs_target) {
            return NULL;
        }
    }
    if (!source_read(source, compiler, error)) {
        return NULL;
    }
    g_autoptr(json_t) forced = parse_forced();
    g_autoptr(Lowering) lowering = (tries ? lower_module : lower_forced)(
        compiler, needs_target ? &source->target : NULL, source->bytes, forced);
    if (!compiler_is_sound(compiler, error)) {
        return NULL;
    }
    if (!lowering->ir) {
        (void)error_set(error, "%s: %s", source->path, lowering->outcome->message);
        return NULL;
    }
    return g_steal_pointer(&lowering);
}

static ExitStatus run(Options *options, GError **error)
{
    bool prints_module = !options->wants_json && !lists_requests;
    if (options->wants_json && lists_requests) {
        return command_fail(error, "choose --json or --list; the JSON holds the list as `requests`");
    }
    Target chosen;
    Compiler *compiler =
        options_file_target(options, &chosen, error) ? options_compiler(options, &chosen, error) : NULL;
    g_autoptr(Source) source = compiler ? source_open(options->operands[0], error) : NULL;
    g_autoptr(Lowering) lowering = source ? lower(compiler, source, &chosen, error) : NULL;
    if (!lowering ||
        ((prints_module || output_path) && !write_module(compiler, source, lowering->ir, error))) {
        return EXIT_ERROR;
    }
    const Outcome *outcome = lowering->outcome;
    bool fails = outcome && outcome->kind != KIND_OK;
    g_autoptr(json_t) report = json_pack(
        "{s:O, s:O, s:O, s:o, s:o, s:o}", "requests", lowering->requests, "replaced", lowering->replaced,
        "refused", lowering->refused, "miscompiled",
        source->target.triple ? miscompile_find(compiler, &source->target, lowering->ir) : json_array(),
        "compiles", outcome ? json_boolean(!fails) : json_null(), "message",
        json_text(fails ? outcome->message : NULL));
    if (options->wants_json) {
        fields_print(report);
    } else {
        print_report(compiler, source, report, outcome);
    }
    if (lists_requests) {
        print_requests(lowering->requests);
    }
    return fails || json_array_size(lowering->refused) ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

const Command command_lower = {
    "lower",
    "FILE",
    1,
    1,
    "Replace the operations that a target cannot compile",
    "Finds them by trying, and expands them into plain IR that calls no library. Exits 1 if failures remain, "
    "and\n"
    "still writes the module.\n\nExamples:\n  triage lower kernel.ll -t amdgcn -o lowered.ll\n"
    "  triage lower shader.bc --force minimum,maximum -o shader.bc",
    OPTIONS_JSON | OPTIONS_COMPILER | OPTIONS_TARGET,
    entries,
    run};
