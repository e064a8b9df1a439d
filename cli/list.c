#include "cli/command.h"

#include "cli/filter.h"
#include "reports/fields.h"
#include "reports/listing.h"

#include <stdio.h>

static gboolean shows_all;

static const GOptionEntry entries[] = {
    {"all", 'a', 0, G_OPTION_ARG_NONE, &shows_all, "Also list needs-feature and unsupported"},
    {0},
};

static ExitStatus run(Options *options, GError **error)
{
    g_autoptr(Store) store = options_open_store(options, STORE_READ, error);
    g_autoptr(GPtrArray) findings = store ? filter_load_findings(store, error) : NULL;
    if (!findings) {
        return EXIT_ERROR;
    }
    if (options->wants_json) {
        g_autoptr(json_t) array = json_array();
        for (guint i = 0; i < findings->len; i++) {
            json_array_append_new(array, fields_of_finding(findings->pdata[i]));
        }
        fields_print(array);
    } else if (findings->len) {
        g_autofree char *table = listing_text(findings, !shows_all && !filter_is_specific(), 0);
        fputs(table, stdout);
    } else {
        fputs(filter_is_given() ? "No finding passes these filters.\n" : "No findings.\n", stderr);
    }
    return EXIT_DONE;
}

const Command command_list = {"list",
                              "",
                              0,
                              0,
                              "List the findings",
                              "Regressions come first, then bugs and gaps; the rest are counted. --json "
                              "folds nothing away.\n\nExample:\n  triage list -t amdgcn --verdict bug",
                              OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_FILTER | OPTIONS_STORED_FLAGS,
                              entries,
                              run};
