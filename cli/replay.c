#include "cli/command.h"

#include "base/file.h"
#include "base/output.h"
#include "base/text.h"
#include "reports/fields.h"
#include "reports/versions.h"
#include "triage/judge/rank.h"
#include "triage/replay/expectation.h"
#include "triage/replay/replay.h"
#include "triage/versions/retry.h"

#include <stdio.h>

static gboolean updates;
static GStrv accepted_lists;
static char *accepted; /* with spaces between */
static gboolean is_strict;
static char *junit_path;
static char *label;

static const GOptionEntry entries[] = {
    {"update", 0, 0, G_OPTION_ARG_NONE, &updates, "Write today's results into the files"},
    {"accept", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&accepted_lists,
     "Write only these into the files: fixed, changed, regressed, new", "STATUS,..."},
    {"strict", 0, 0, G_OPTION_ARG_NONE, &is_strict,
     "Also fail on a case that is skipped, or expects nothing of this LLVM"},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, (void *)&junit_path, "Also write JUnit XML to FILE", "FILE"},
    {"label", 0, 0, G_OPTION_ARG_STRING, (void *)&label,
     "The name of this LLVM in EXPECT lines (default: its major version)", "NAME"},
    {0},
};

/* The label, unless another of the LLVMs shares it. */
static const char *name_build(const GPtrArray *compilers, const Compiler *compiler)
{
    for (guint i = 0; i < compilers->len; i++) {
        if (compilers->pdata[i] != compiler &&
            g_str_equal(compiler_label(compilers->pdata[i]), compiler_label(compiler))) {
            g_autofree char *name =
                g_strdup_printf("%s (%s)", compiler_label(compiler), compiler_path(compiler));
            return text_intern(name);
        }
    }
    return text_intern(label ? label : compiler_label(compiler));
}

/* A case that meets an older LLVM's expectation is new to this one. */
static bool is_accepted(const ReplayResult *result)
{
    ReplayStatus status = result->status == REPLAY_SAME && result->baseline ? REPLAY_NEW : result->status;
    return result->actual && status != REPLAY_SAME &&
           (updates || text_has_word(accepted, replay_status_name(status)));
}

/* Versions word one failure differently, so against an older one only a regression counts. */
static bool fails_run(const ReplayResult *result)
{
    bool is_own = !result->baseline && result->status < REPLAY_NEW;
    return !is_accepted(result) &&
           (is_own ? result->status != REPLAY_SAME : is_strict || result->status == REPLAY_REGRESSED);
}

static GPtrArray *replay_files(Options *options, const GPtrArray *compilers, const Target *chosen,
                               GError **error)
{
    g_auto(GStrv) files = file_find_modules(options->operands, error);
    g_autoptr(GPtrArray) results =
        files ? g_ptr_array_new_with_free_func((GDestroyNotify)replay_result_free) : NULL;
    for (guint i = 0; files && i < compilers->len; i++) {
        Compiler *compiler = compilers->pdata[i];
        for (char **file = files; *file; file++) {
            ReplayResult *result = replay_file(compiler, label ? label : compiler_label(compiler), *file,
                                               chosen, options->oracles);
            result->build = name_build(compilers, compiler);
            result->fails_run = fails_run(result);
            g_ptr_array_add(results, result);
            if (!compiler_is_sound(compiler, error)) {
                return NULL;
            }
        }
    }
    return g_steal_pointer(&results);
}

static ExitStatus conclude(const GPtrArray *results, GError **error)
{
    unsigned compared = 0;
    unsigned failed = 0;
    for (guint i = 0; i < results->len; i++) {
        const ReplayResult *result = results->pdata[i];
        if (result->status == REPLAY_ERROR) {
            return command_fail(error, "%s%s", result->log,
                                updates || accepted ? "\nNo file was updated." : "");
        }
        compared += result->status < REPLAY_NEW || is_accepted(result);
        failed += result->fails_run;
    }
    for (guint i = 0; i < results->len; i++) {
        if (is_accepted(results->pdata[i]) && !replay_update(results->pdata[i], error)) {
            return EXIT_ERROR;
        }
    }
    if (!compared && !failed) {
        return command_fail(error, "nothing was compared: every case is new or skipped%s",
                            updates ? "" : "; --update records the results");
    }
    return failed ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

static ExitStatus run_on_files(Options *options, const GPtrArray *compilers, const Target *chosen,
                               GError **error)
{
    g_autoptr(GPtrArray) results = !junit_path || output_check(junit_path, OUTPUT_XML, error)
                                       ? replay_files(options, compilers, chosen, error)
                                       : NULL;
    g_autofree char *junit = results && junit_path ? replay_report_junit(results) : NULL;
    if (!results || (junit && !output_write(junit_path, OUTPUT_XML, junit, -1, error))) {
        return EXIT_ERROR;
    }
    if (options->wants_json) {
        g_autoptr(json_t) json = replay_report_json(results);
        fields_print(json);
    } else {
        g_autofree char *versions = compilers->len > 1 ? replay_report_versions(results) : NULL;
        g_autofree char *text = replay_report_text(results);
        printf("%s%s", versions ? versions : "", text);
    }
    return conclude(results, error);
}

/* As they are now ranked. `results`, by id, also has the LLVMs that could not try them, which are not stored.
 */
static bool print_findings(Store *store, GHashTable *results, GError **error)
{
    g_autoptr(GPtrArray) findings = rank_load(store, error);
    if (!findings) {
        return false;
    }
    g_autoptr(json_t) array = json_array();
    for (guint i = 0; i < findings->len; i++) {
        Finding shown = *(Finding *)findings->pdata[i];
        shown.results = g_hash_table_lookup(results, shown.id);
        if (shown.results) {
            json_array_append_new(array, fields_of_finding(&shown));
        }
    }
    fields_print(array);
    return true;
}

static ExitStatus run_on_database(Options *options, const GPtrArray *compilers, GError **error)
{
    g_autoptr(Store) store = options_open_store(options, STORE_UPDATE, error);
    g_autoptr(GPtrArray) findings = store ? rank_load(store, error) : NULL;
    if (!findings) {
        return EXIT_ERROR;
    }
    if (!findings->len) {
        return command_fail(error, "nothing was compared: %s holds no findings", store_path(store));
    }
    g_autoptr(GHashTable) results = g_hash_table_new(g_str_hash, g_str_equal);
    unsigned marked = 0;
    unsigned regressions = 0;
    for (guint i = 0; i < findings->len; i++) {
        Finding *tried = findings->pdata[i];
        bool was_fixed = g_str_equal(tried->state, "fixed");
        /* Somebody may have marked it meanwhile. */
        g_autoptr(Finding) finding =
            retry_finding(store, tried, compilers, error) ? findings_get(store, tried->id, error) : NULL;
        if (!finding) {
            return EXIT_ERROR;
        }
        g_hash_table_insert(results, tried->id, tried->results);
        marked += !was_fixed && g_str_equal(finding->state, "fixed");
        regressions += finding_is_regression(tried);
        g_autofree char *sentence = versions_sentence(tried->results);
        if (!options->wants_json) {
            printf("%s  %-9s %s: %s\n", finding->id, finding->state, finding_best(finding)->title, sentence);
        }
    }
    if (options->wants_json) {
        return print_findings(store, results, error) ? EXIT_DONE : EXIT_ERROR;
    }
    printf("Findings tried: %u. Newly marked fixed: %u. Regressions: %u.\n", findings->len, marked,
           regressions);
    return EXIT_DONE;
}

static ExitStatus run(Options *options, GError **error)
{
    if (!options->operands[0] == !options->database) {
        return command_fail(error, "give either files and folders, or --db FILE; --help tells more");
    }
    if (!expectation_check_label(label, error)) {
        return EXIT_ERROR;
    }
    accepted = accepted_lists ? g_strjoinv(",", accepted_lists) : NULL;
    if (accepted && !text_matches(accepted, "\\A(?:(?:fixed|changed|regressed|new)(?:,|\\z))+\\z")) {
        return command_fail(error, "--accept %s: choose from fixed, changed, regressed and new", accepted);
    }
    if (accepted) {
        g_strdelimit(accepted, ",", ' ');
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
    /* With --db, further flags only name those of the stored ones that are to be trusted. */
    chosen.flags = options->database ? NULL : chosen.flags;
    g_autofree char *flags = target_command_line(&chosen);
    if (options->database && (updates || accepted || is_strict || options->oracles || junit_path || label ||
                              *flags || chosen.architecture)) {
        return command_fail(error,
                            "--update, --accept, --strict, --oracle, --junit, --label and a target are for "
                            "files; --db tries each finding with its own flags");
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
    "Exits 1 if a case is fixed, changed or regressed. One that expects nothing of this LLVM is compared "
    "with\n"
    "the nearest older one, and fails only if it has regressed. With --db it tries the stored findings, "
    "records\n"
    "the results and marks those that are fixed.\n\n"
    "Examples:\n  triage replay corpus --llvm 19 --llvm 22 --junit replay.xml\n  triage replay --db "
    "triage.db --llvm all",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_LLC | OPTIONS_TARGET | OPTIONS_ORACLE,
    entries,
    run};
