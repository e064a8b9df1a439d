#include "cli/command.h"

#include "base/text.h"
#include "db/findings.h"
#include "reports/fields.h"
#include "triage/judge/rank.h"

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

/* Of a whole cause, the latest among its findings. */
static const char *likely_fix(const GPtrArray *findings, const Finding *named)
{
    const char *latest = "";
    for (guint i = 0; i < findings->len; i++) {
        const char *version = finding_likely_fix(named ? named : findings->pdata[i]);
        latest = strverscmp(version, latest) > 0 ? version : latest;
    }
    return latest;
}

static ExitStatus run(Options *options, GError **error)
{
    const char *state = options->operands[1];
    const char *note = options->operands[2];
    g_autoptr(Store) store =
        check_mark(state, error) ? options_open_store(options, STORE_UPDATE, error) : NULL;
    Finding *named = NULL;
    g_autoptr(GPtrArray) old = store ? rank_load_cause(store, options->operands[0], &named, error) : NULL;
    if (!old) {
        return EXIT_ERROR;
    }
    const char *id = named ? named->id : ((Finding *)old->pdata[0])->cause;
    const char *fixed_in = given_version                 ? given_version
                           : g_str_equal(state, "fixed") ? likely_fix(old, named)
                                                         : NULL;
    bool is_marked = (named ? findings_mark : findings_mark_cause)(store, id, state, note, fixed_in, error);
    g_autoptr(GPtrArray) findings = is_marked ? rank_load_cause(store, id, &named, error) : NULL;
    if (!findings || !store_commit(store, error)) {
        return EXIT_ERROR;
    }
    const Finding *finding = named ? named : findings->pdata[0];
    if (options->wants_json) {
        g_autoptr(json_t) json = fields_of_finding(finding);
        fields_print(json);
        return EXIT_DONE;
    }
    printf("%s  %s  %s\n", id, finding->state, named ? finding_best(finding)->title : finding->cause_title);
    if (!named) {
        printf("That holds for its %u finding%s, and for any that joins it.\n", findings->len,
               findings->len > 1 ? "s" : "");
    }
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
    "Set the state of a cause, or of one finding",
    "STATE is new, reported, wontfix, duplicate or fixed. A note stays until "
    "another replaces it; '' removes it.\n\nExamples:\n"
    "  triage mark c-3fa9 reported https://github.com/llvm/llvm-project/issues/59313\n"
    "  triage mark 3fa9 fixed --in 23",
    OPTIONS_JSON | OPTIONS_DATABASE,
    entries,
    run};
