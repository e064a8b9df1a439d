#include "reports/markdown.h"

#include "base/text.h"
#include "codegen/frames.h"
#include "codegen/signature.h"
#include "reports/markup.h"
#include "reports/reproducer.h"
#include "reports/versions.h"

#include <stdlib.h>
#include <string.h>

/* With the link and the short parts, these stay under GitHub's 65,536 characters. */
enum {
    IR_BYTES = 16000,
    BLOCK_BYTES = 3000,
    LIST_BYTES = 1000,
    MAX_VERSIONS = 8,
};

BugReport markdown_start(const Cause *cause, const Finding *finding)
{
    const Finding *subject = finding ? finding : cause->lead;
    const Case *stored = finding ? finding_best(finding) : subject->example;
    g_autoptr(json_t) json = case_to_json(stored);
    g_autoptr(json_t) copy = json_deep_copy(json);
    BugReport report = {cause, subject, !finding, case_from_json(copy), versions_new()};
    report.one->target = stored->target;
    for (guint i = 0; stored == finding_best(subject) && i < subject->results->len; i++) {
        const Result *result = subject->results->pdata[i];
        versions_add(report.results, result->llvm, result->kind, result->message);
    }
    return report;
}

void markdown_clear(BugReport *report)
{
    case_free(report->one);
    g_clear_pointer(&report->results, g_ptr_array_unref);
    g_strfreev(report->variants);
    g_clear_pointer(&report->relatives, g_ptr_array_unref);
    g_clear_pointer(&report->operations, g_ptr_array_unref);
    g_clear_pointer(&report->types, g_ptr_array_unref);
}

G_GNUC_PRINTF(2, 3) static void append_warning(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    markup_prose(g_string_append(out, "> **Note:** "), text);
    g_string_append(out, "\n\n");
}

static void append_warnings(GString *out, const BugReport *report)
{
    static const char *const advice[] = {
        [VERDICT_GAP] = "The target is known to lack runtime routines. Search the tracker before filing.",
        [VERDICT_NEEDS_FEATURE] =
            "Not worth filing: it is expected to fail on a target that lacks the feature.",
        [VERDICT_UNSUPPORTED] = "Not worth filing: the target is not meant to compile this.",
        [VERDICT_NONE] = "Not worth filing as it is: it does not fail reliably in a fresh process.",
    };
    const Result *fix = versions_fix(report->results);
    if (fix) {
        append_warning(out, "Do not file this: LLVM %s compiles it%s.", fix->llvm,
                       report->one->witness ? " correctly" : "");
    }
    if (advice[report->one->verdict]) {
        append_warning(out, "%s", advice[report->one->verdict]);
    }
    if (report->did_not_repeat) {
        append_warning(out,
                       "It did not fail in this way again on the LLVM %s at hand. If it was found on "
                       "another build, name that one with `--llvm`.",
                       report->one->llvm);
    }
    if (report->finding->note || !g_str_equal(report->finding->state, "new")) {
        append_warning(out, "It is marked %s%s%s", report->finding->state, report->finding->note ? ": " : ".",
                       report->finding->note ? report->finding->note : "");
    }
}

static void append_witness(GString *out, const Case *one)
{
    g_autofree char *flags = target_command_line(&one->target);
    const char *assembly = json_get_text(one->witness, "assembly");
    g_autofree char *session = g_strdup_printf("$ llc %s case.ll -o -\n%s", flags, assembly ? assembly : "");
    markup_block(out, "console", session, 2 * BLOCK_BYTES);
    markup_block(g_string_append(out, "Run with these inputs (each lane's bits in hex), it goes wrong:\n\n"),
                 "", one->log, BLOCK_BYTES);
}

static void append_reproducer(GString *out, const BugReport *report)
{
    const Case *one = report->one;
    g_autofree char *ir = case_file_text(one);
    markup_prose(g_string_append(out, "LLVM "), one->llvm);
    g_string_append(out, report->did_not_repeat || one->is_flaky ? " once failed"
                         : one->kind == KIND_HANG                ? " hangs"
                         : one->kind == KIND_BAD_OUTPUT          ? " writes invalid output"
                         : one->kind == KIND_WRONG_CODE          ? " writes wrong code"
                         : kind_is_crash(one->kind)              ? " crashes"
                                                                 : " fails");
    if (strlen(ir) < IR_BYTES / 2) {
        markup_block(g_string_append(out, " on this IR, which passes the verifier (`case.ll`):\n\n"), "llvm",
                     ir, IR_BYTES);
    } else {
        g_autofree char *command = g_strdup_printf(
            "triage show %s --ir > case.ll", report->is_of_cause ? report->cause->id : report->finding->id);
        markup_code(g_string_append(out, " on the attached `case.ll`, which is too long to quote ("),
                    command);
        g_string_append(out, "):\n\n");
    }
    if (one->witness) {
        append_witness(out, one);
        return;
    }
    g_autofree char *flags = target_command_line(&one->target);
    bool is_quoted = !kind_is_silent(one->kind);
    bool is_validated = g_str_has_prefix(one->log, "$ ");
    const char *output = !is_validated                                 ? ""
                         : target_backend(&one->target)->lacks_objects ? " -o " VALIDATOR_FILE
                                                                       : " -filetype=obj -o " VALIDATOR_FILE;
    g_autofree char *session = g_strdup_printf("$ llc %s case.ll%s\n%s%s%s", flags, output,
                                               is_quoted                  ? ""
                                               : one->kind == KIND_SIGNAL ? "(killed by "
                                                                          : "(",
                                               one->log, is_quoted ? "" : ")");
    markup_block(out, "console", session, BLOCK_BYTES);
    if (text_matches(one->log, "\\bt1: ")) {
        g_string_append(out, "(Nodes are numbered here, where a release build prints their addresses.)\n\n");
    }
    g_autofree char *frames = one->backtrace ? frames_abridge(one->backtrace) : NULL;
    g_autofree char *name = frames_first_name(frames);
    if (name) {
        markup_block(g_string_append(out, "Backtrace:\n\n"), "", frames, BLOCK_BYTES);
    }
}

static void append_c(GString *out, const json_t *clang)
{
    const char *source = json_get_text(clang, "source");
    const char *version = json_get_text(clang, "version");
    g_autofree char *session =
        g_strconcat("$ ", json_get_text(clang, "command"), "\n", json_get_text(clang, "message"), NULL);
    if (source && version) {
        markup_prose(g_string_append(out, "clang "), version);
        markup_block(g_string_append(out, " fails in the same way on this C (`case.c`):\n\n"), "c", source,
                     BLOCK_BYTES);
        markup_block(out, "console", session, BLOCK_BYTES);
    }
}

/* Nothing if there is only the reproducer's own. */
static void append_list(GString *out, const char *label, const GPtrArray *values)
{
    gsize end = out->len + LIST_BYTES;
    guint shown = 0;
    for (; values->len > 1 && shown < values->len && out->len < end; shown++) {
        markup_code(g_string_append(out, shown ? ", " : label), values->pdata[shown]);
    }
    if (shown) {
        g_string_append_printf(out, shown < values->len ? " and %u more\n" : "\n", values->len - shown);
    }
}

/* From what is stored, where the relatives were not run. */
static void append_extent(GString *out, const BugReport *report)
{
    g_auto(Extent) extent =
        report->is_of_cause ? cause_extent(report->cause) : finding_extent(report->finding);
    append_list(out, "- Operations: ", extent.operations);
    append_list(out, "- Fails on: ", extent.types);
    append_list(out, "- Targets: ", extent.targets);
}

static void append_relatives(GString *out, const GPtrArray *relatives)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; relatives && i < relatives->len; i++) {
        g_string_append_printf(lines, "%s\n", (char *)relatives->pdata[i]);
    }
    if (lines->len) {
        markup_block(
            g_string_append(
                out, "These fail too, each in a function of its own, and seem to share the cause:\n\n"),
            "llvm", lines->str, BLOCK_BYTES);
    }
}

static void append_versions(GString *out, const BugReport *report)
{
    g_autofree char *versions = versions_sentence(report->results);
    if (*versions) {
        markup_prose(g_string_append(out, "- Versions: "), versions);
        g_string_append_c(out, '\n');
    }
    const Result *unable = NULL;
    for (guint i = 0; i < MIN(report->results->len, MAX_VERSIONS); i++) {
        const Result *result = report->results->pdata[i];
        g_autofree char *signature = signature_of_message(result->message);
        unable = result->kind == KIND_INVALID ? result : unable;
        if (kind_is_failure(result->kind) && !g_str_equal(result->llvm, report->one->llvm) &&
            (result->kind != report->one->kind ||
             (!kind_is_silent(result->kind) && result->kind != KIND_WRONG_CODE &&
              !g_str_equal(signature, report->one->signature)))) {
            markup_prose(g_string_append(out, "  - "), result->llvm);
            markup_code(g_string_append(out, result->kind == KIND_DIAGNOSTIC
                                                 ? " only refuses it with a diagnostic: "
                                                 : " fails in another way: "),
                        signature);
            g_string_append_c(out, '\n');
        }
    }
    if (unable) {
        g_autofree char *clause = text_replace(unable->message, "; .*", "");
        g_autofree char *reason = text_replace(clause, "^LLVM ", "The build at hand of LLVM ");
        markup_prose(g_string_append(out, "  - "), reason);
        g_string_append_c(out, '\n');
    }
}

/* Without types that do not matter, and with the other operations that fail. */
static char *title_of(const BugReport *report)
{
    const Case *one = report->one;
    g_autofree char *title =
        report->is_of_cause ? cause_retitle(report->cause->findings, one) : g_strdup(one->title);
    const char *verb = strstr(title, "Cannot select");
    const char *start = report->operations && one->operation
                            ? strstr(verb ? verb + strlen("Cannot select") : title, one->operation)
                            : NULL;
    /* Where the operation is only a word of LLVM's message, that message is not the relatives'. */
    g_autofree char *before = start ? g_strndup(title, start - title) : NULL;
    if (!before ||
        !text_matches(before, "(?:\\]|Cannot select|Cannot legalize| on|routine for|output for) \\z")) {
        return g_steal_pointer(&title);
    }
    const char *rest = start + strlen(one->operation);
    const char *end = *rest == '.' ? rest + strcspn(rest, ": ") : rest;
    end += *end == ' ' && g_str_has_prefix(end + 1, one->types) ? 1 + strlen(one->types) : 0;
    GString *text = g_string_new_len(title, rest - title);
    guint count = report->operations->len;
    if (count) {
        g_string_append_printf(text, "%s %s%s", count > 1 ? "," : " and",
                               (char *)report->operations->pdata[0],
                               count > 1 ? " and related operations" : "");
    }
    if (report->is_of_any_type || rest == end) {
        rest = end;
    } else if (count || report->types->len) {
        g_string_append_printf(text, " on %s", one->types);
        rest = end;
    }
    if (!report->is_of_any_type && report->types->len) {
        g_string_append_printf(text, "%s %s%s", report->types->len > 1 ? "," : " and",
                               (char *)report->types->pdata[0],
                               report->types->len > 1 ? " and other types" : "");
    }
    return g_string_free(g_string_append(text, rest), FALSE);
}

static void append_neighbours(GString *out, const BugReport *report)
{
    const Case *one = report->one;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (report->variants) {
        g_strv_builder_addv(builder, (const char **)report->variants);
    }
    if (json_is_true(json_object_get(one->trials, "other_selector"))) {
        g_strv_builder_add(builder, target_uses_global_isel(&one->target) ? "with SelectionDAG"
                                                                          : "with `-global-isel`");
    }
    if (json_is_true(json_object_get(one->trials, "x86"))) {
        g_strv_builder_add(builder, "for x86-64");
    }
    g_auto(GStrv) phrases = g_strv_builder_end(builder);
    g_autofree char *joined = g_strjoinv("; ", phrases);
    if (*joined) {
        markup_prose(g_string_append(out, one->witness ? "- It is right " : "- It compiles "), joined);
        g_string_append_c(out, '\n');
    }
    if (json_is_false(json_object_get(one->trials, "x86"))) {
        g_string_append(out, "- It fails for x86-64 too\n");
    }
}

static void append_facts(GString *out, const BugReport *report)
{
    const Case *one = report->one;
    if (one->verdict == VERDICT_BUG && !one->witness) {
        g_string_append(
            out, one->kind == KIND_BAD_OUTPUT
                     ? "- Expected: valid output, or a diagnostic\n"
                     : "- Expected: it compiles, or gets an ordinary diagnostic in place of an abort\n");
    }
    append_versions(out, report);
    if (*one->pass && !text_matches(one->pass, "^Unnamed pass|^Module Verifier")) {
        markup_code(g_string_append(out, "- Pass: "), one->pass);
        g_autofree char *frames = one->backtrace ? frames_abridge(one->backtrace) : NULL;
        g_autofree char *name = frames_first_name(frames);
        g_autofree char *frame =
            one->backtrace && !name ? text_capture(one->backtrace, "\\A#0 +(\\S+)") : NULL;
        if (frame) {
            markup_code(g_string_append(out, "; the library has no symbol for the crash, at "), frame);
        }
        g_string_append_c(out, '\n');
    }
    const char *first_pass = json_get_text(one->witness, "first_pass");
    if (first_pass && *first_pass) {
        markup_code(
            g_string_append(out, "- By `-opt-bisect-limit`, the first pass after which it is wrong: "),
            first_pass);
        g_string_append_c(out, '\n');
    } else if (first_pass) {
        g_string_append(
            out, "- It is wrong with every optional pass off, so the fault is in lowering or selection\n");
    }
    append_neighbours(out, report);
    if (!report->relatives) {
        append_extent(out, report);
    }
    /* Why valid IR should compile goes without saying. */
    if (one->evidence && (one->verdict != VERDICT_BUG || one->witness ||
                          target_owns_intrinsic(&one->target, one->operation))) {
        markup_prose(g_string_append(out, "- "), one->evidence);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

char *markdown_report(const BugReport *report)
{
    const Case *one = report->one;
    GString *out = g_string_new("# ");
    g_autofree char *title = title_of(report);
    markup_prose(out, title);
    append_warnings(g_string_append(out, "\n\n"), report);
    append_reproducer(out, report);
    append_c(out, json_object_get(one->trials, "clang"));
    append_facts(out, report);
    append_relatives(out, report->relatives);
    g_autofree char *link = reproducer_explorer_link(one);
    if (link) {
        g_string_append_printf(out, "Trunk was not tried; [Compiler Explorer](%s) will run it there.\n\n",
                               link);
    }
    if (one->fallback) {
        g_autofree char *force = reproducer_force_option(one);
        g_autofree char *command = g_strdup_printf("triage lower case.ll -o lowered.ll --llvm %ld%s",
                                                   strtol(one->llvm, NULL, 10), force);
        markup_code(g_string_append(out, "As a work-around, "), command);
        g_string_append_printf(out, " expands the operation%s.\n\n",
                               one->witness ? ", and the result was run and found right" : "");
    }
    g_string_append_printf(out, "%s isel-triage %s (%s ",
                           report->finding->is_from_module ? "Reduced from a real module by"
                                                           : "Found by a fuzzer and reduced with",
                           TRIAGE_VERSION, report->is_of_cause ? "cause" : "finding");
    markup_prose(out, report->is_of_cause ? report->cause->id : report->finding->id);
    return g_string_free(g_string_append(out, ").\n"), FALSE);
}
