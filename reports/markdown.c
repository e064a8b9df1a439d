#include "reports/markdown.h"

#include "base/text.h"
#include "reports/reproducer.h"
#include "reports/versions.h"

#include <string.h>

enum {
    MAX_TYPES = 12
};

/* A run of backticks that the text does not hold. */
static char *fence_for(const char *text, size_t least)
{
    char *fence = g_strnfill(least, '`');
    while (strstr(text, fence)) {
        g_free(fence);
        fence = g_strnfill(++least, '`');
    }
    return fence;
}

static void append_block(GString *report, const char *language, const char *text)
{
    g_autofree char *fence = fence_for(text, 3);
    g_string_append_printf(report, "%s%s\n%s%s%s\n\n", fence, language, text,
                           g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}

static void append_code(GString *report, const char *text)
{
    g_autofree char *fence = fence_for(text, 1);
    const char *padding = strlen(fence) > 1 ? " " : "";
    g_string_append_printf(report, "%s%s%s%s%s", fence, padding, text, padding, fence);
}

/* Vector types would be read as HTML tags, and an @name would mention somebody. */
static void append_prose(GString *report, const char *text)
{
    g_autofree char *escaped =
        text_replace(text, "[\\\\`*<&~]|@(?=\\w)|(?<!\\w)_|_(?!\\w)|\\](?=\\()|#(?=\\d)", "\\\\\\0");
    g_string_append(report, g_strdelimit(escaped, "\n", ' '));
}

static void append_advice(GString *report, const Case *best)
{
    static const char *const advice[] = {
        [VERDICT_GAP] = "The target is known to lack runtime routines. Search the tracker before filing.",
        [VERDICT_NEEDS_FEATURE] =
            "Not worth filing: it is expected to fail on a target that lacks the feature.",
        [VERDICT_UNSUPPORTED] = "Not worth filing: the target is not meant to compile this.",
        [VERDICT_NONE] = "Not worth filing as it is: it does not fail reliably in a fresh process.",
    };
    if (advice[best->verdict]) {
        g_string_append_printf(report, "> **Note:** %s\n\n", advice[best->verdict]);
    }
}

static void append_types(GString *report, const Finding *finding)
{
    g_auto(GStrv) types = finding_types(finding);
    guint count = g_strv_length(types);
    for (guint i = 0; count > 1 && i < MIN(count, MAX_TYPES); i++) {
        append_code(g_string_append(report, i ? ", " : "- Fails on: "), types[i]);
    }
    if (count > MAX_TYPES) {
        g_string_append_printf(report, " and %u more", count - MAX_TYPES);
    }
    g_string_append(report, count > 1 ? "\n" : "");
}

static void append_facts(GString *report, const Finding *finding)
{
    const Case *best = finding_best(finding);
    append_prose(g_string_append(report, "- LLVM version: "), best->llvm);
    g_string_append_c(report, '\n');
    if (finding->results->len > 1) {
        g_autofree char *versions = versions_sentence(finding->results);
        append_prose(g_string_append(report, "- Versions: "), versions);
        g_string_append_c(report, '\n');
    }
    if (*best->pass) {
        append_code(g_string_append(report, "- Pass: "), best->pass);
        g_string_append_c(report, '\n');
    }
    append_types(report, finding);
    if (best->evidence) {
        g_string_append_printf(report, "- Verdict: %s. %s\n", verdict_name(best->verdict), best->evidence);
    }
    if (finding->note) {
        g_string_append_printf(report, "- State: %s (", finding->state);
        append_prose(report, finding->note);
        g_string_append(report, ")\n");
    }
    g_string_append_c(report, '\n');
}

char *markdown_report(const Finding *finding, bool is_fuzzed)
{
    const Case *best = finding_best(finding);
    GString *report = g_string_new("# ");
    append_prose(report, best->title);
    append_advice(g_string_append(report, "\n\n"), best);

    g_autofree char *ir = case_file_text(best);
    append_block(g_string_append(report, "Save this as `case.ll`:\n\n"), "llvm", ir);
    g_autofree char *flags = target_command_line(&best->target);
    g_autofree char *session =
        g_strdup_printf("$ llc %s case.ll\n%s%s%s", flags, best->kind == KIND_HANG ? "(" : "", best->log,
                        best->kind == KIND_HANG ? ")" : "");
    append_block(report, "console", session);
    g_autofree char *link = reproducer_explorer_link(best);
    if (link) {
        g_string_append_printf(report, "[Try it on trunk in Compiler Explorer](%s)\n\n", link);
    }
    append_facts(report, finding);
    if (best->backtrace) {
        append_block(g_string_append(report, "Backtrace:\n\n"), "", best->backtrace);
    }
    if (best->fallback) {
        g_autofree char *command =
            g_strdup_printf("triage lower case.ll -o lowered.ll --llvm %ld", strtol(best->llvm, NULL, 10));
        append_block(g_string_append(report, "To work around it, expand the operation:\n\n"), "sh", command);
    }
    g_string_append_printf(report, "%s isel-triage %s (finding %s).\n",
                           is_fuzzed ? "Found by a fuzzer, and reduced by it:"
                                     : "Reduced from a real module by",
                           TRIAGE_VERSION, finding->id);
    return g_string_free(report, FALSE);
}
