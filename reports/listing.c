#include "reports/listing.h"

static const char *shown_verdict(Verdict verdict)
{
    return verdict == VERDICT_NONE ? "not judged" : verdict_name(verdict);
}

char *listing_totals(const GPtrArray *findings)
{
    unsigned counts[VERDICT_NONE + 1] = {0};
    for (guint i = 0; i < findings->len; i++) {
        counts[finding_best(findings->pdata[i])->verdict]++;
    }
    GString *text = g_string_new(NULL);
    for (Verdict verdict = VERDICT_BUG; verdict <= VERDICT_NONE; verdict++) {
        if (counts[verdict]) {
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", counts[verdict],
                                   shown_verdict(verdict));
        }
    }
    return g_string_free(text, FALSE);
}

static void append_row(GString *text, const Finding *finding)
{
    const Case *best = finding_best(finding);
    g_string_append_printf(text, "%s  %-13s %6" G_GINT64_FORMAT "  %-9s %s", finding->id,
                           shown_verdict(best->verdict), finding->count, finding->state, best->title);
    g_auto(GStrv) types = finding_types(finding);
    guint type_count = g_strv_length(types);
    if (type_count > 1) {
        g_string_append_printf(text, " (+%u type%s)", type_count - 1, type_count > 2 ? "s" : "");
    }
    g_string_append_printf(text, "%s%s%s\n", best->is_flaky ? " [flaky]" : "",
                           finding->has_returned ? " [returned]" : "",
                           finding_is_regression(finding) ? " [regression]" : "");
}

char *listing_text(const GPtrArray *findings, bool folds, unsigned limit)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) folded = g_ptr_array_new();
    for (guint i = 0, rows = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        bool stands_out = finding_best(finding)->verdict <= VERDICT_GAP || finding->has_returned ||
                          finding_is_regression(finding);
        if ((folds && !stands_out) || (limit && rows == limit)) {
            g_ptr_array_add(folded, (gpointer)finding);
            continue;
        }
        if (rows++ == 0) {
            g_string_append_printf(text, "%-12s  %-13s %6s  %-9s %s\n", "ID", "VERDICT", "COUNT", "STATE",
                                   "TITLE");
        }
        append_row(text, finding);
    }
    if (folded->len) {
        g_autofree char *totals = listing_totals(folded);
        g_string_append_printf(text, "%s %s; `triage list --all` shows them\n",
                               text->len ? "... and" : "Only", totals);
    }
    return g_string_free(text, FALSE);
}
