#include "cli/command.h"

#include "db/findings.h"
#include "reports/fields.h"
#include "reports/markdown.h"
#include "reports/reproducer.h"
#include "reports/versions.h"
#include "triage/evidence/prepare.h"
#include "triage/evidence/trials.h"
#include "triage/judge/rank.h"

#include <stdio.h>

static gboolean only_ir;
static gboolean as_test;

static const GOptionEntry entries[] = {
    {"ir", 0, 0, G_OPTION_ARG_NONE, &only_ir, "Print only the reduced case, with its RUN line"},
    {"test", 0, 0, G_OPTION_ARG_NONE, &as_test, "Print a lit test for LLVM's own suite"},
    {0},
};

static bool has_result(const GPtrArray *results, const Compiler *compiler)
{
    for (guint i = 0; i < results->len; i++) {
        if (g_str_equal(((Result *)results->pdata[i])->llvm, compiler_version(compiler))) {
            return true;
        }
    }
    return false;
}

/* All that are installed; or those of --llvm, the newest and those with a stored result. It borrows them. */
static GPtrArray *choose_compilers(Options *options, Trials *trials, const GPtrArray *results, GError **error)
{
    GPtrArray *compilers =
        options->llvm_choices ? options_compilers(options, NULL, error) : g_ptr_array_new();
    const GPtrArray *installed = trials_installed(trials);
    for (guint i = 0; compilers && i < installed->len; i++) {
        if (!options->llvm_choices || i + 1 == installed->len || has_result(results, installed->pdata[i])) {
            options_set_limits(options, installed->pdata[i]);
            g_ptr_array_add(compilers, installed->pdata[i]);
        }
    }
    return compilers;
}

static bool print_json(Store *store, const BugReport *report, GError **error)
{
    g_autoptr(json_t) json = fields_of_finding(report->finding);
    if (json_object_set_new(json, "examples", findings_load_examples(store, report->finding->id, error)) !=
        0) {
        return false;
    }
    g_autofree char *ir = case_file_text(report->one);
    g_autofree char *text = markdown_report(report);
    g_autofree char *test = reproducer_lit_test(report->one);
    g_autofree char *link = reproducer_explorer_link(report->one);
    json_object_update_new(json,
                           json_pack("{s:s, s:s, s:s, s:s?, s:o, s:o, s:O?}", "ir", ir, "report", text,
                                     "test", test, "link", link, "versions", versions_json(report->results),
                                     "cause", fields_of_cause(report->cause), "clang",
                                     json_object_get(report->one->trials, "clang")));
    fields_print(json);
    return true;
}

static ExitStatus run(Options *options, GError **error)
{
    if (only_ir && as_test) {
        return command_fail(error, "give --ir or --test, not both");
    }
    g_autoptr(Store) store = options_open_store(options, STORE_READ, error);
    Finding *named = NULL;
    g_autoptr(GPtrArray) findings =
        store ? rank_load_cause(store, options->operands[0], &named, error) : NULL;
    g_autoptr(Trials) trials = trials_new();
    g_autoptr(GPtrArray) compilers =
        findings ? choose_compilers(options, trials, (named ? named : (Finding *)findings->pdata[0])->results,
                                    error)
                 : NULL;
    if (!compilers) {
        return EXIT_ERROR;
    }
    g_autoptr(GPtrArray) causes = causes_of(findings);
    g_auto(BugReport) report = markdown_start(causes->pdata[0], named);
    Compiler *own = prepare_reproducer(&report, compilers);
    bool is_brief = (only_ir || as_test) && !options->wants_json;
    if (!is_brief && !prepare_evidence(&report, own, compilers, error)) {
        return EXIT_ERROR;
    }
    if (options->wants_json) {
        return print_json(store, &report, error) ? EXIT_DONE : EXIT_ERROR;
    }
    g_autofree char *text = only_ir   ? case_file_text(report.one)
                            : as_test ? reproducer_lit_test(report.one)
                                      : markdown_report(&report);
    fputs(text, stdout);
    return EXIT_DONE;
}

const Command command_show = {
    "show",
    "ID",
    1,
    1,
    "Print a cause or a finding as a bug report",
    "The report is Markdown for LLVM's tracker, and what it says is run first: on every installed LLVM, or\n"
    "on those of --llvm and the newest. The start of an id is enough.\n\nExample:\n  triage show c-3fa9 > "
    "report.md",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_STORED_FLAGS,
    entries,
    run};
