#include "cli/command.h"

#include "cli/filter.h"
#include "codegen/file.h"
#include "codegen/text.h"
#include "db/campaigns.h"
#include "triage/expectation.h"

#include <errno.h>
#include <stdio.h>

static gboolean wants_queue;

static const GOptionEntry entries[] = {
    {"queue", 0, 0, G_OPTION_ARG_NONE, &wants_queue, "Write the inputs kept for coverage instead"},
    {0},
};

/* Only the expectation for this LLVM is written into a file that is there: others may have been added to it.
 */
static bool write_case(const char *folder, const char *id, const Case *one, const char *comment,
                       GError **error)
{
    g_autofree char *backend = g_ascii_strdown(target_backend(&one->target)->name, -1);
    g_autofree char *unsafe_name = g_strdup_printf("%s-%s", backend, id);
    g_autofree char *name = text_replace(unsafe_name, "[^\\w-]", "");
    g_autofree char *path = g_strdup_printf("%s/%s.ll", folder, name);
    g_autofree char *plain = case_file_text(one);
    const char *body = strchr(plain, '\n') + 1;
    g_autofree char *old = NULL;
    bool is_kept = g_file_get_contents(path, &old, NULL, NULL) && g_str_has_suffix(old, body) &&
                   !strncmp(old, plain, body - plain);
    g_autofree char *fresh = g_strdup_printf("%.*s; %s\n%s", (int)(body - plain), plain, comment, body);
    g_autofree char *label = compiler_label_of(one->llvm);
    g_autofree char *expectation = expectation_of(one->kind, one->signature);
    g_autofree char *text =
        one->is_flaky ? g_strdup(fresh) : expectation_set(is_kept ? old : fresh, label, expectation);
    return file_write(path, text, -1, error);
}

static int export_findings(Store *store, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) findings = filter_load_findings(store, error);
    for (guint i = 0; findings && i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const Case *best = finding_best(finding);
        g_autofree char *comment =
            g_strdup_printf("%s (%s)", best->title, best->is_flaky ? "flaky" : verdict_name(best->verdict));
        if (!write_case(folder, finding->id, best, comment, error)) {
            return -1;
        }
    }
    return findings ? (int)findings->len : -1;
}

static int export_queue(Store *store, const char *folder, GError **error)
{
    g_autoptr(json_t) rows = campaigns_load_queue(store, NULL, error);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        Case one = {.llvm = (char *)json_get_text(row, "llvm"),
                    .target = target_from_json(NULL, json_object_get(row, "llc_args")),
                    .ir = (char *)json_get_text(row, "ir")};
        if (!write_case(folder, json_get_text(row, "hash"), &one, "Kept for its coverage", error)) {
            return -1;
        }
    }
    return rows ? (int)json_array_size(rows) : -1;
}

static ExitStatus run(Options *options, GError **error)
{
    const char *folder = options->operands[0];
    g_autoptr(Store) store = options_open_store(options, STORE_READ, error);
    if (!store) {
        return EXIT_ERROR;
    }
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        return command_fail(error, "%s: %s", folder, g_strerror(errno));
    }
    int count = wants_queue ? export_queue(store, folder, error) : export_findings(store, folder, error);
    if (count >= 0) {
        fprintf(stderr, "Wrote %d files to %s\n", count, folder);
    }
    return count >= 0 ? EXIT_DONE : EXIT_ERROR;
}

const Command command_export = {"export",
                                "DIR",
                                1,
                                1,
                                "Write findings as .ll files",
                                "Each file has a RUN line and its expected result, ready for `triage "
                                "replay`.\n\nExample:\n  triage export corpus --verdict bug",
                                OPTIONS_DATABASE | OPTIONS_FILTER,
                                entries,
                                run};
