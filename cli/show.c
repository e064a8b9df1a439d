#include "cli/command.h"

#include "db/campaigns.h"
#include "db/findings.h"
#include "reports/fields.h"
#include "reports/markdown.h"
#include "reports/reproducer.h"
#include "triage/versions/try_case.h"

#include <stdio.h>

static gboolean only_ir;
static gboolean as_test;

static const GOptionEntry entries[] = {
    {"ir", 0, 0, G_OPTION_ARG_NONE, &only_ir, "Print only the reduced case, with its RUN line"},
    {"test", 0, 0, G_OPTION_ARG_NONE, &as_test, "Print a lit test for LLVM's own suite"},
    {0},
};

static bool was_fuzzed(const Finding *finding, const json_t *campaigns)
{
    for (size_t i = 0; i < json_array_size(campaigns); i++) {
        const json_t *campaign = json_array_get(campaigns, i);
        if (g_str_equal(json_get_text(campaign, "id"), finding->first_campaign)) {
            return !g_str_equal(json_get_text(campaign, "command"), "check");
        }
    }
    return true;
}

static bool try_versions(Options *options, Finding *finding, GError **error)
{
    const Case *best = finding_best(finding);
    g_autoptr(GPtrArray) compilers = options_compilers(options, NULL, error);
    return compilers && try_case_on_each(compilers, best, finding->results, error);
}

static ExitStatus run(Options *options, GError **error)
{
    if (only_ir && as_test) {
        return command_fail(error, "give --ir or --test, not both");
    }
    g_autoptr(Store) store = options_open_store(options, STORE_READ, error);
    g_autoptr(Finding) finding = store ? findings_get(store, options->operands[0], error) : NULL;
    g_autoptr(json_t) campaigns = finding ? campaigns_load(store, error) : NULL;
    if (!campaigns || (options->llvm_choices && !try_versions(options, finding, error))) {
        return EXIT_ERROR;
    }
    g_autofree char *ir = case_file_text(finding_best(finding));
    g_autofree char *report = markdown_report(finding, was_fuzzed(finding, campaigns));
    g_autofree char *test = reproducer_lit_test(finding_best(finding));
    if (options->wants_json) {
        g_autoptr(json_t) json = fields_of_finding(finding);
        json_t *examples = findings_load_examples(store, finding->id, error);
        if (json_object_set_new(json, "examples", examples) != 0) {
            return EXIT_ERROR;
        }
        g_autofree char *link = reproducer_explorer_link(finding_best(finding));
        json_object_update_new(
            json, json_pack("{s:s, s:s, s:s, s:s?}", "ir", ir, "report", report, "test", test, "link", link));
        fields_print(json);
    } else {
        fputs(only_ir ? ir : as_test ? test : report, stdout);
    }
    return EXIT_DONE;
}

const Command command_show = {"show",
                              "ID",
                              1,
                              1,
                              "Print a finding as a bug report",
                              "The report is Markdown for LLVM's tracker. The start of an id is "
                              "enough. With --llvm, which may be\nrepeated or be all, the case is also tried "
                              "on those versions.\n\nExample:\n  triage show 3fa9 --llvm all > report.md",
                              OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_STORED_FLAGS,
                              entries,
                              run};
