#include "cli/command.h"

#include "base/text.h"
#include "db/findings.h"
#include "reports/fields.h"

#include <stdio.h>

static char *given_version;

static const GOptionEntry entries[] = {
    {"in", 0, 0, G_OPTION_ARG_STRING, (void *)&given_version,
     "With fixed: the first LLVM that has the fix, such as 23 or 22.1.4", "VERSION"},
    {0},
};

static bool check_mark(const char *state, GError **error)
{
    if (!text_has_word(FINDING_STATES, state) || !text_matches(state, "\\A\\w+\\z")) {
        return error_set(error, "unknown state '%s'; choose from: %s", state, FINDING_STATES);
    }
    if (given_version && !g_str_equal(state, "fixed")) {
        return error_set(error, "--in goes only with the state fixed");
    }
    return !given_version || text_matches(given_version, "\\A\\d+(?:\\.\\d+){0,2}\\z") ||
           error_set(error, "--in %s: give a version such as 23 or 22.1.4", given_version);
}

static ExitStatus run(Options *options, GError **error)
{
    const char *state = options->operands[1];
    g_autoptr(Store) store =
        check_mark(state, error) ? options_open_store(options, STORE_UPDATE, error) : NULL;
    g_autoptr(Finding) old = store ? findings_get(store, options->operands[0], error) : NULL;
    if (!old) {
        return EXIT_ERROR;
    }
    const char *fixed_in = given_version                 ? given_version
                           : g_str_equal(state, "fixed") ? finding_likely_fix(old)
                                                         : NULL;
    g_autoptr(Finding) finding = findings_mark(store, old->id, state, options->operands[2], fixed_in, error)
                                     ? findings_get(store, old->id, error)
                                     : NULL;
    if (!finding || !store_commit(store, error)) {
        return EXIT_ERROR;
    }
    if (options->wants_json) {
        g_autoptr(json_t) json = fields_of_finding(finding);
        fields_print(json);
        return EXIT_DONE;
    }
    printf("%s  %s  %s\n", finding->id, finding->state, finding_best(finding)->title);
    if (finding->note) {
        printf("Note: %s\n", finding->note);
    }
    if (fixed_in) {
        printf("It is flagged if LLVM %s or a later one shows it again.\n", fixed_in);
    }
    return EXIT_DONE;
}

const Command command_mark = {
    "mark",
    "ID STATE [URL|NOTE]",
    2,
    3,
    "Set a finding's state",
    "STATE is new, reported, wontfix, duplicate or fixed. A note stays until "
    "another replaces it; '' removes it.\n\nExamples:\n"
    "  triage mark 3fa9 reported https://github.com/llvm/llvm-project/issues/59313\n"
    "  triage mark 3fa9 fixed --in 23",
    OPTIONS_JSON | OPTIONS_DATABASE,
    entries,
    run};
