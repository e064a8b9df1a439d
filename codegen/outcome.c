#include "codegen/outcome.h"

#include "base/text.h"
#include "codegen/signature.h"

#include <string.h>

enum {
    MAX_MESSAGE = 600,
    MAX_ERROR_LINES = 12,
};

static const struct {
    const char *name;
    bool is_failure, is_crash, is_silent;
} kinds[KIND_COUNT] = {
    [KIND_OK] = {"ok"},
    [KIND_INVALID] = {"invalid"},
    [KIND_CANNOT_SELECT] = {"cannot-select", true},
    [KIND_LEGALIZE] = {"legalize", true},
    [KIND_NO_LIBCALL] = {"no-libcall", true},
    [KIND_DIAGNOSTIC] = {"diagnostic", true},
    [KIND_FATAL] = {"fatal", true},
    [KIND_ASSERTION] = {"assertion", true, true},
    [KIND_SIGNAL] = {"signal", true, true, true},
    [KIND_HANG] = {"hang", true, true, true},
    [KIND_OUT_OF_MEMORY] = {"out-of-memory", true, true, true},
    [KIND_BAD_OUTPUT] = {"bad-output", true},
    [KIND_WRONG_CODE] = {"wrong-code", true},
};

/* First match wins. Assertions lead because their text may quote the others. */
static const struct {
    const char *needle;
    FailureKind kind;
} rules[] = {
    {"Assertion `", KIND_ASSERTION},
    {"UNREACHABLE executed", KIND_ASSERTION},
    {"Cannot select: ", KIND_CANNOT_SELECT}, /* SelectionDAG */
    {"cannot select: ", KIND_CANNOT_SELECT}, /* GlobalISel */
    {"unable to legalize instruction: ", KIND_LEGALIZE},
    {"Do not know how to ", KIND_LEGALIZE},
    {"Don't know how to ", KIND_LEGALIZE},
    {"no libcall available", KIND_NO_LIBCALL},
    {"unsupported library call operation", KIND_NO_LIBCALL},
    {"unsupported libcall legalization", KIND_NO_LIBCALL},
    {"Undefined external symbol", KIND_NO_LIBCALL},
    {"A call to built-in function", KIND_NO_LIBCALL}, /* BPF */
    {"out of memory", KIND_OUT_OF_MEMORY},
    {"std::bad_alloc", KIND_OUT_OF_MEMORY},
};

const char *kind_name(FailureKind kind)
{
    return kinds[kind].name;
}

FailureKind kind_from_name(const char *name)
{
    FailureKind kind = KIND_OK;
    while (kind < KIND_COUNT && g_strcmp0(name, kinds[kind].name) != 0) {
        kind++;
    }
    return kind;
}

bool kind_is_failure(FailureKind kind)
{
    return kinds[kind].is_failure;
}

bool kind_is_crash(FailureKind kind)
{
    return kinds[kind].is_crash;
}

bool kind_is_silent(FailureKind kind)
{
    return kinds[kind].is_silent;
}

static Outcome *outcome_in_pass(FailureKind kind, const char *error, const char *pass)
{
    Outcome *outcome = g_new0(Outcome, 1);
    outcome->kind = kind;
    outcome->log = g_utf8_make_valid(error, -1);
    outcome->message = g_utf8_make_valid(error, MIN(strcspn(error, "\n"), MAX_MESSAGE));
    outcome->pass = g_strdup(pass ? pass : "");
    outcome->oracle = ORACLE_COMPILE;
    outcome->signature = kind_is_silent(kind) || !kind_is_failure(kind)
                             ? g_strdup(outcome->pass)
                             : signature_of_message(outcome->message);
    return outcome;
}

Outcome *outcome_new(FailureKind kind, const char *message)
{
    return outcome_in_pass(kind, message, NULL);
}

/* Node ids are heap addresses in a release build. Numbering them as a debug build does makes logs repeat. */
static gboolean number_node(const GMatchInfo *match, GString *result, gpointer data)
{
    GPtrArray *seen = data;
    char *address = g_match_info_fetch(match, 0);
    guint index = seen->len;
    g_ptr_array_add(seen, address);
    g_ptr_array_find_with_equal_func(seen, address, g_str_equal, &index);
    if (index + 1 < seen->len) {
        g_ptr_array_remove_index(seen, seen->len - 1);
    }
    g_string_append_printf(result, "t%u", index + 1);
    return FALSE;
}

/* The error that starts at `start`, up to whatever the crash handler or the next error printed. */
static char *error_text(const char *start)
{
    const char *end = start;
    for (int lines = 0; *end && lines < MAX_ERROR_LINES; lines++) {
        end = strchrnul(end, '\n');
        end += *end != '\0';
        if (g_str_has_prefix(end, "PLEASE ") || g_str_has_prefix(end, "Stack dump") ||
            g_str_has_prefix(end, "LLVM ERROR") || g_str_has_prefix(end, "error: ")) {
            break;
        }
    }
    g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
    return g_strchomp(g_regex_replace_eval(text_regex("\\b0x[0-9a-f]{7,12}\\b"), start, end - start, 0, 0,
                                           number_node, seen, NULL));
}

static Outcome *first_error(const char *log, const char *pass)
{
    g_autoptr(GMatchInfo) match = NULL;
    const GRegex *errors =
        text_regex("^.*?(?:(LLVM ERROR: )|(\\berror: )|(?=Assertion `)|(?=UNREACHABLE executed)"
                   "|(?=terminate called))");
    if (!g_regex_match(errors, log, 0, &match)) {
        return NULL;
    }
    int start = 0;
    int diagnostic = -1;
    g_match_info_fetch_pos(match, 0, NULL, &start);
    g_match_info_fetch_pos(match, 2, &diagnostic, NULL);
    g_autofree char *full = error_text(log + start);
    g_autofree char *error = text_replace(full, "\\A(?:\\S*:\\d+:\\d+: )?(?:in function \\S+ .*?\\): )?", "");
    g_autofree char *line = g_strndup(error, strcspn(error, "\n"));
    FailureKind kind = diagnostic >= 0 ? KIND_DIAGNOSTIC : KIND_FATAL;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (strstr(line, rules[i].needle)) {
            kind = rules[i].kind;
            break;
        }
    }
    Outcome *outcome = outcome_in_pass(kind, error, pass);
    g_free(outcome->log);
    g_autofree char *valid = g_utf8_make_valid(full, -1);
    const char *label = kind == KIND_ASSERTION ? "" : diagnostic >= 0 ? "error: " : "LLVM ERROR: ";
    /* The verifiers say what they object to before they give up. */
    g_autofree char *objection = text_matches(line, "^Broken \\w+ found|^Found \\d+ machine code error")
                                     ? text_capture(log, "(\\*\\*\\* Bad machine code.*\\n(?:-.*\\n){0,8})")
                                     : NULL;
    if (!objection && g_str_has_prefix(line, "Broken ")) {
        objection = text_capture(log, "\\A\\s*((?:(?!LLVM ERROR).{1,600}\\n){0,4})");
    }
    g_autofree char *before = g_utf8_make_valid(objection ? objection : "", -1);
    outcome->log = g_strconcat(before, label, valid, NULL);
    outcome->is_refusal = diagnostic >= 0;
    return outcome;
}

Outcome *outcome_from_log(const char *log, FailureKind ending, const char *how)
{
    /* The innermost pass is printed last. */
    const char *running = g_strrstr(log, "Running pass '");
    g_autofree char *pass = running ? text_capture(running, "\\ARunning pass '(.*?)'(?: on |$)") : NULL;
    Outcome *outcome = first_error(log, pass);
    if (!outcome) {
        outcome = outcome_in_pass(ending, how, pass);
        if (ending == KIND_OK || ending == KIND_FATAL) {
            g_free(outcome->log);
            outcome->log = g_utf8_make_valid(log, -1);
        }
    }
    outcome->function = running ? text_capture(running, " on function '(@.*)'$") : NULL;
    return outcome;
}

Outcome *outcome_copy(const Outcome *outcome)
{
    Outcome copy = {outcome->kind,
                    g_strdup(outcome->message),
                    g_strdup(outcome->signature),
                    g_strdup(outcome->pass),
                    g_strdup(outcome->function),
                    g_strdup(outcome->log),
                    g_strdup(outcome->backtrace),
                    outcome->site,
                    outcome->is_refusal,
                    outcome->oracle,
                    json_incref(outcome->witness)};
    return g_memdup2(&copy, sizeof copy);
}

void outcome_free(Outcome *outcome)
{
    if (!outcome) {
        return;
    }
    g_free(outcome->message);
    g_free(outcome->signature);
    g_free(outcome->pass);
    g_free(outcome->function);
    g_free(outcome->log);
    g_free(outcome->backtrace);
    json_decref(outcome->witness);
    json_decref(outcome->result);
    json_decref(outcome->progress);
    g_bytes_unref(outcome->output);
    g_free(outcome);
}

#define UNKNOWN_INTRINSIC " is not an intrinsic of this LLVM"

Outcome *outcome_unknown_intrinsic(const char *name)
{
    g_autofree char *message = g_strconcat(name, UNKNOWN_INTRINSIC ", and compiles to a plain call", NULL);
    return outcome_new(KIND_BAD_OUTPUT, message);
}

bool outcome_is_unknown_intrinsic(const Outcome *outcome)
{
    return outcome->kind == KIND_BAD_OUTPUT && strstr(outcome->log, UNKNOWN_INTRINSIC);
}

bool outcome_same(const Outcome *a, const Outcome *b)
{
    g_autofree char *first = outcome_symptom(a);
    g_autofree char *second = outcome_symptom(b);
    return g_str_equal(first, second);
}

bool outcome_is_broken_ir(const Outcome *outcome)
{
    return g_str_has_prefix(outcome->signature, "Broken ");
}

char *outcome_objection(const Outcome *outcome)
{
    bool is_verifier =
        outcome_is_broken_ir(outcome) || g_str_has_prefix(outcome->signature, "Found N machine code");
    g_autofree char *line =
        is_verifier ? text_capture(outcome->log,
                                   "\\A(?!LLVM ERROR)(?:\\*\\*\\* Bad machine code: )?(.+?)(?: \\*\\*\\*)?$")
                    : NULL;
    g_autofree char *opcode =
        line ? text_capture(outcome->log, "^- instruction: .*?\\b([A-Z]\\w*[a-zA-Z]\\w*)(?![\\w:(])") : NULL;
    g_autofree char *words = line ? signature_of_message(line) : NULL;
    return words ? g_strconcat(words, opcode ? " (" : NULL, opcode, ")", NULL) : NULL;
}

char *outcome_symptom(const Outcome *outcome)
{
    g_autofree char *objection = outcome_objection(outcome);
    g_autofree char *signature = signature_without_position(outcome->signature);
    return g_strdup_printf("%s|%s|%s|%s|%s|%" G_GINT64_MODIFIER "x", outcome->oracle,
                           kind_name(outcome->kind), outcome->pass, signature, objection ? objection : "",
                           outcome->site);
}

const char *outcome_text(const Outcome *outcome)
{
    const char *text = outcome->output ? g_bytes_get_data(outcome->output, NULL) : NULL;
    return text ? text : "";
}
