#include "cli/command.h"

#include "cli/filter.h"
#include "reports/fields.h"
#include "reports/listing.h"

#include <stdio.h>

static gboolean shows_all;
static gboolean shows_findings;
static gboolean shows_causes;

static const GOptionEntry entries[] = {
    {"all", 'a', 0, G_OPTION_ARG_NONE, &shows_all, "Also list low priorities, needs-feature and unsupported"},
    {"findings", 0, 0, G_OPTION_ARG_NONE, &shows_findings, "A row for each finding, as in --json"},
    {"causes", 0, 0, G_OPTION_ARG_NONE, &shows_causes, "With --json: an object for each cause"},
    {0},
};

static ExitStatus run(Options *options, GError **error)
{
    if (shows_findings && shows_causes) {
        return command_fail(error, "give --findings or --causes, not both");
    }
    g_autoptr(Store) store = options_open_store(options, STORE_READ, error);
    g_autoptr(GPtrArray) findings = store ? filter_load_findings(store, error) : NULL;
    if (!findings) {
        return EXIT_ERROR;
    }
    if (options->wants_json) {
        g_autoptr(json_t) array = json_array();
        g_autoptr(GPtrArray) causes = causes_of(findings);
        for (guint i = 0; i < (shows_causes ? causes : findings)->len; i++) {
            json_array_append_new(array, shows_causes ? fields_of_cause(causes->pdata[i])
                                                      : fields_of_finding(findings->pdata[i]));
        }
        fields_print(array);
    } else if (findings->len) {
        bool is_whole = shows_all || filter_is_specific();
        g_autofree char *table = shows_findings || (filter_names_cause() && !shows_causes)
                                     ? listing_findings(findings, is_whole)
                                     : listing_causes(findings, is_whole ? LISTING_ALL : LISTING_SHORT);
        fputs(table, stdout);
    } else {
        fputs(filter_is_given() ? "No finding passes these filters.\n" : "No findings.\n", stderr);
    }
    return EXIT_DONE;
}

const Command command_list = {
    "list",
    "",
    0,
    0,
    "List the causes, the most worth fixing first",
    "A cause is the findings that one patch would fix. --json has an object for each finding, and "
    "folds\nnothing away.\n\n"
    "Examples:\n  triage list --new\n  triage list -t amdgcn --verdict bug\n  triage list --cause c-3fa9",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_FILTER | OPTIONS_STORED_FLAGS,
    entries,
    run};
