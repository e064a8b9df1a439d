#include "cli/command.h"

#include "codegen/file.h"
#include "reports/fields.h"
#include "triage/investigate.h"
#include "triage/source.h"

#include <stdio.h>

static bool check_file(Options *options, const char *path, const Target *chosen, json_t *found,
                       GError **error)
{
    Compiler *compiler = options_compiler(options, chosen, error);
    g_autoptr(Source) source = compiler ? source_load(path, compiler, chosen, error) : NULL;
    if (!source) {
        return false;
    }
    g_autoptr(Outcome) outcome = compiler_compile(compiler, &source->target, source->text, COMPILE_FRESH);
    if (kind_is_failure(outcome->kind)) {
        g_autoptr(Program) program = program_parse(source->text);
        g_autoptr(Failure) failure = failure_new(compiler, &source->target, program, outcome);
        bool repeats = investigate_reduce(failure, (ReduceOptions){.max_attempts = 2000});
        g_autoptr(Judge) judge = judge_new(compiler);
        g_autoptr(Case) one = investigate_describe(judge, failure, !repeats);
        json_t *fields = json_pack("{s:s, s:s}", "id", one->id, "title", one->title);
        json_object_update_new(fields, fields_of_case(one));
        json_array_append_new(found, fields);
        if (!options->wants_json) {
            printf("%s: error: %s [%s]\n", source->path, one->title,
                   repeats ? verdict_name(one->verdict) : "flaky");
        }
    }
    return compiler_is_sound(compiler, error);
}

static ExitStatus run(Options *options, GError **error)
{
    g_autoptr(GArray) targets = options_file_targets(options, error);
    g_auto(GStrv) files = targets ? file_find_modules(options->operands, error) : NULL;
    g_autoptr(json_t) found = json_array();
    for (char **file = files; file && *file; file++) {
        for (guint i = 0; i < targets->len; i++) {
            if (!check_file(options, *file, &g_array_index(targets, Target, i), found, error)) {
                return EXIT_ERROR;
            }
        }
    }
    if (files && options->wants_json) {
        fields_print(found);
    }
    return !files ? EXIT_ERROR : json_array_size(found) ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

const Command command_check = {"check",
                               "FILE...",
                               1,
                               G_MAXUINT,
                               "List the failures in your own modules",
                               "Example:\n  triage check kernel.ll",
                               OPTIONS_JSON | OPTIONS_COMPILER | OPTIONS_TARGET,
                               NULL,
                               run};
