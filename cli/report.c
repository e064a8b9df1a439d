#include "cli/command.h"

#include "base/output.h"
#include "reports/html.h"

#include <stdio.h>

static char *output_path;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output_path,
     "The page to write (default: triage.html; - is standard output)", "FILE"},
    {0},
};

static ExitStatus run(Options *options, GError **error)
{
    const char *path = output_path ? output_path : "triage.html";
    g_autoptr(Store) store = options_open_store(options, STORE_READ, error);

    g_autofree char *page = store ? html_report(store, error) : NULL;
    if (!page || !output_write(path, OUTPUT_HTML, page, -1, error)) {
        return EXIT_ERROR;
    }
    if (!g_str_equal(path, "-")) {
        fprintf(stderr, "Wrote %s; open it in a browser.\n", path);
    }
    return EXIT_DONE;
}

const Command command_report = {
    "report",
    "",
    0,
    0,
    "Write the database as one HTML page",
    "The page has what is new, every finding, progress and the support matrix. It "
    "needs no network.\n\nExample:\n  triage report -o night.html",
    OPTIONS_DATABASE | OPTIONS_STORED_FLAGS,
    entries,
    run};
