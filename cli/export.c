#include "triage/replay/export.h"
#include "cli/command.h"
#include "cli/filter.h"
#include "db/campaigns.h"
#include "triage/replay/expectation.h"

#include <stdio.h>

static gboolean wants_queue;
static char *label;

static const GOptionEntry entries[] = {
    {"queue", 0, 0, G_OPTION_ARG_NONE, &wants_queue, "Write the inputs kept for coverage instead"},
    {"label", 0, 0, G_OPTION_ARG_STRING, (void *)&label,
     "The name of the LLVM in EXPECT lines (default: its major version)", "NAME"},
    {0},
};

static bool add_findings(Export *export, const GPtrArray *findings, GError **error)
{
    bool ok = true;
    for (guint i = 0; ok && i < findings->len; i++) {
        const Case *best = finding_best(findings->pdata[i]);
        g_autofree char *comment =
            g_strdup_printf("%s (%s)", best->title, best->is_flaky ? "flaky" : verdict_name(best->verdict));
        ok = export_add(export, best, comment, error);
    }
    return ok;
}

static bool add_queue(Export *export, const json_t *rows, const char *origin, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        Case one = {.id = (char *)json_get_text(row, "hash"),
                    .llvm = (char *)json_get_text(row, "llvm"),
                    .target = target_from_json(NULL, json_object_get(row, "llc_args")),
                    .ir = (char *)json_get_text(row, "ir")};
        one.title = (char *)target_backend(&one.target)->name;
        target_leave_out_flags(&one.target, origin);
        ok = export_add(export, &one, "Kept for its coverage", error);
    }
    return ok;
}

static ExitStatus run(Options *options, GError **error)
{
    const char *folder = options->operands[0];
    if (wants_queue && filter_is_given()) {
        return command_fail(error, "--queue writes every input; the filters are for findings");
    }
    g_autoptr(Store) store =
        expectation_check_label(label, error) ? options_open_store(options, STORE_READ, error) : NULL;
    g_autoptr(json_t) queue = store && wants_queue ? campaigns_load_queue(store, NULL, error) : NULL;
    g_autoptr(GPtrArray) findings = store && !wants_queue ? filter_load_findings(store, error) : NULL;
    Export *export = queue || findings ? export_open(folder, label, error) : NULL;
    if (!export) {
        return EXIT_ERROR;
    }
    bool ok =
        queue ? add_queue(export, queue, store_path(store), error) : add_findings(export, findings, error);
    ExportCounts counts;
    if (!export_close(export, &counts, ok ? error : NULL) || !ok) {
        return EXIT_ERROR;
    }
    fprintf(stderr, "Wrote %u files to %s", counts.added, folder);
    if (counts.extended) {
        fprintf(stderr, ", and added an expectation to %u", counts.extended);
    }
    if (counts.known) {
        fprintf(stderr, "; %u are there already, or were removed", counts.known);
    }
    fputc('\n', stderr);
    return EXIT_DONE;
}

const Command command_export = {
    "export",
    "DIR",
    1,
    1,
    "Write findings as .ll files",
    "Each file has a RUN line and its expected result, ready for `triage replay`. It only adds: what was\n"
    "edited, renamed or deleted in DIR stays so.\n\nExample:\n  triage export corpus --verdict bug",
    OPTIONS_DATABASE | OPTIONS_FILTER | OPTIONS_STORED_FLAGS,
    entries,
    run};
