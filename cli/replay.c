#include "cli/command.h"

#include "codegen/file.h"
#include "codegen/text.h"
#include "reports/fields.h"
#include "triage/replay.h"

#include <stdio.h>

static gboolean updates;
static char *junit_path;
static char *label;

static const GOptionEntry entries[] = {
    {"update", 0, 0, G_OPTION_ARG_NONE, &updates, "Write today's results into the files"},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, (void *)&junit_path, "Also write JUnit XML to FILE", "FILE"},
    {"label", 0, 0, G_OPTION_ARG_STRING, (void *)&label,
     "The name of this LLVM in EXPECT lines (default: its major version)", "NAME"},
    {0},
};

static GPtrArray *replay_files(Options *options, GError **error)
{
    Target chosen;
    g_autoptr(GPtrArray) compilers =
        options_file_target(options, &chosen, error) ? options_compilers(options, &chosen, error) : NULL;
    g_auto(GStrv) files = compilers ? file_find_modules(options->operands, error) : NULL;
    g_autoptr(GPtrArray) results =
        files ? g_ptr_array_new_with_free_func((GDestroyNotify)replay_result_free) : NULL;
    for (guint i = 0; files && i < compilers->len; i++) {
        for (char **file = files; *file; file++) {
            ReplayResult *result =
                replay_file(compilers->pdata[i], label ? label : compiler_label(compilers->pdata[i]), *file,
                            &chosen, error);
            if (!result) {
                return NULL;
            }
            g_ptr_array_add(results, result);
        }
    }
    return g_steal_pointer(&results);
}

static ExitStatus run(Options *options, GError **error)
{
    if (label && !text_matches(label, "\\A[\\w.+-]+\\z")) {
        return command_fail(error, "--label %s: use letters, digits, '.', '+', '_' and '-'", label);
    }
    g_autoptr(GPtrArray) results = replay_files(options, error);
    g_autofree char *junit = results && junit_path ? replay_report_junit(results) : NULL;
    if (!results || (junit && !file_write(junit_path, junit, -1, error))) {
        return EXIT_ERROR;
    }
    g_autoptr(json_t) json = replay_report_json(results);
    g_autofree char *text = replay_report_text(results);
    if (options->wants_json) {
        fields_print(json);
    } else {
        fputs(text, stdout);
    }
    unsigned compared = 0;
    unsigned failed = 0;
    for (guint i = 0; i < results->len; i++) {
        const ReplayResult *result = results->pdata[i];
        compared += result->status < (updates ? REPLAY_SKIPPED : REPLAY_NEW);
        failed += !updates && replay_status_fails(result->status);
        if (updates && result->actual && result->status != REPLAY_SAME &&
            !replay_update(result, result->label, error)) {
            return EXIT_ERROR;
        }
    }
    if (!compared) {
        return command_fail(error, "nothing was compared: every case is new or skipped%s",
                            updates ? "" : "; --update records the results");
    }
    return failed ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

const Command command_replay = {
    "replay",
    "PATH...",
    1,
    G_MAXUINT,
    "Replay .ll files against their expected results",
    "Exits 1 if a case is fixed, changed or regressed. A case that is new, or that this LLVM cannot take, "
    "does not\n"
    "fail.\n\nExample:\n  triage replay corpus --llvm 19 --llvm 22 --junit replay.xml",
    OPTIONS_JSON | OPTIONS_COMPILER | OPTIONS_TARGET,
    entries,
    run};
