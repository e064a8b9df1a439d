#include "cli/command.h"

#include "codegen/file.h"
#include "codegen/text.h"
#include "reports/fields.h"
#include "reports/versions.h"
#include "triage/replay.h"
#include "triage/retry.h"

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

static GPtrArray *replay_files(Options *options, const GPtrArray *compilers, const Target *chosen,
                               GError **error)
{
    g_auto(GStrv) files = file_find_modules(options->operands, error);
    g_autoptr(GPtrArray) results =
        files ? g_ptr_array_new_with_free_func((GDestroyNotify)replay_result_free) : NULL;
    for (guint i = 0; files && i < compilers->len; i++) {
        for (char **file = files; *file; file++) {
            ReplayResult *result =
                replay_file(compilers->pdata[i], label ? label : compiler_label(compilers->pdata[i]), *file,
                            chosen, error);
            if (!result) {
                return NULL;
            }
            g_ptr_array_add(results, result);
        }
    }
    return g_steal_pointer(&results);
}

static ExitStatus run_on_files(Options *options, const GPtrArray *compilers, const Target *chosen,
                               GError **error)
{
    g_autoptr(GPtrArray) results = replay_files(options, compilers, chosen, error);
    g_autofree char *junit = results && junit_path ? replay_report_junit(results) : NULL;
    if (!results || (junit && !file_write(junit_path, junit, -1, error))) {
        return EXIT_ERROR;
    }
    g_autoptr(json_t) json = replay_report_json(results);
    g_autofree char *text = replay_report_text(results);
    if (options->wants_json) {
        fields_print(json);
    } else {
        g_autofree char *versions = compilers->len > 1 ? replay_report_versions(results) : NULL;
        printf("%s%s", versions ? versions : "", text);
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
    if (!results->len) {
        return command_fail(error, "nothing was compared: found no .ll or .bc file");
    }
    if (!compared) {
        return command_fail(error, "nothing was compared: every case is new or skipped%s",
                            updates ? "" : "; --update records the results");
    }
    return failed ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

static ExitStatus run_on_database(Options *options, const GPtrArray *compilers, GError **error)
{
    g_autoptr(Store) store = options_open_store(options, STORE_UPDATE, error);
    g_autoptr(GPtrArray) findings = store ? findings_load(store, error) : NULL;
    if (!findings) {
        return EXIT_ERROR;
    }
    if (!findings->len) {
        return command_fail(error, "nothing was compared: %s holds no findings", store_path(store));
    }
    g_autoptr(json_t) array = json_array();
    unsigned marked = 0;
    unsigned regressions = 0;
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        bool was_fixed = g_str_equal(finding->state, "fixed");
        if (!retry_finding(store, finding, compilers, error)) {
            return EXIT_ERROR;
        }
        marked += !was_fixed && g_str_equal(finding->state, "fixed");
        regressions += finding_is_regression(finding);
        g_autofree char *sentence = versions_sentence(finding->results);
        if (options->wants_json) {
            json_array_append_new(array, fields_of_finding(finding));
        } else {
            printf("%s  %-9s %s: %s\n", finding->id, finding->state, finding_best(finding)->title, sentence);
        }
    }
    if (options->wants_json) {
        fields_print(array);
    } else {
        printf("Findings tried: %u. Newly marked fixed: %u. Regressions: %u.\n", findings->len, marked,
               regressions);
    }
    return EXIT_DONE;
}

static ExitStatus run(Options *options, GError **error)
{
    if (!options->operands[0] == !options->database) {
        return command_fail(error, "give either files and folders, or --db FILE; --help tells more");
    }
    if (label && !text_matches(label, "\\A[\\w.+-]+\\z")) {
        return command_fail(error, "--label %s: use letters, digits, '.', '+', '_' and '-'", label);
    }
    Target chosen;
    g_autoptr(GPtrArray) compilers =
        options_file_target(options, &chosen, error) ? options_compilers(options, &chosen, error) : NULL;
    if (!compilers) {
        return EXIT_ERROR;
    }
    if (label && compilers->len > 1) {
        return command_fail(error, "--label names one LLVM; give --llvm or --llc once");
    }
    g_autofree char *flags = target_command_line(&chosen);
    if (options->database && (updates || junit_path || label || *flags || chosen.architecture)) {
        return command_fail(error, "--update, --junit, --label and a target are for files; --db tries each "
                                   "finding with its own flags");
    }
    return options->database ? run_on_database(options, compilers, error)
                             : run_on_files(options, compilers, &chosen, error);
}

const Command command_replay = {
    "replay",
    "PATH... | --db FILE",
    0,
    G_MAXUINT,
    "Replay .ll files against their expected results, or findings on other LLVMs",
    "Exits 1 if a case is fixed, changed or regressed. A case that is new, or that this LLVM cannot take, "
    "does not\n"
    "fail. With --db it tries the stored findings, records the results and marks those that are fixed.\n\n"
    "Examples:\n  triage replay corpus --llvm 19 --llvm 22 --junit replay.xml\n  triage replay --db "
    "triage.db --llvm all",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_LLC | OPTIONS_TARGET,
    entries,
    run};
