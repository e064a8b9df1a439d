#include "triage/replay/expectation.h"

#include "base/text.h"
#include "ir/syntax.h"

#define LABEL "[\\w.+-]+"

char *expectation_of(FailureKind kind, const char *signature)
{
    g_autofree char *text = kind == KIND_OK || !*signature
                                ? g_strdup(kind_name(kind))
                                : g_strconcat(kind_name(kind), ": ", signature, NULL);
    g_autofree char *printable = text_replace(text, "[\\x01-\\x08\\x0a-\\x1f]", "?");
    return syntax_defuse(printable);
}

bool expectation_check_label(const char *label, GError **error)
{
    return !label || text_matches(label, "\\A" LABEL "\\z") ||
           error_set(error, "--label %s: use letters, digits, '.', '+', '_' and '-'", label);
}

static void clear_expectation(gpointer data)
{
    g_free(((Expectation *)data)->label);
    g_free(((Expectation *)data)->text);
}

static bool starts_with_kind(const char *text)
{
    g_autofree char *word = text_capture(text, "\\A([\\w-]+)(?:: | \\|\\| |\\z)");
    FailureKind kind = kind_from_name(word);
    return kind != KIND_COUNT && kind != KIND_INVALID;
}

/* An assertion's text may hold a || of its own. */
static const char *end_of_choice(const char *text)
{
    const char *bar = strstr(text, " || ");
    while (bar && !starts_with_kind(bar + strlen(" || "))) {
        bar = strstr(bar + 1, " || ");
    }
    return bar ? bar : text + strlen(text);
}

/* The word in capitals, or something like it before a version or a result. Prose that starts so is left
 * alone. */
static bool is_meant_as_expectation(const char *line)
{
    g_autofree char *rest =
        text_capture(line, "(?i)^[;\\s]+[ex][xpectsd]{3,7}[\\s_-]*(?:(?:" LABEL ")?\\s*:|\\d+)\\s*(.*)");
    return text_matches(line, "^[;\\s]+EXPECT\\b|^[;\\s]+(?i:e[xpectsd]{3,7})[\\s_-]*\\d[\\w.+-]*\\s*:") ||
           (rest && starts_with_kind(rest));
}

static bool add_line(GArray *expectations, const char *line, const Comment *comment, size_t offset,
                     GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(text_regex("^;+[ \\t]*EXPECT[ \\t]+(" LABEL "):[ \\t]*(.*)"), line, 0, &match)) {
        return error_set(error, "'%s' is not of the form `; EXPECT 22: ok`", line);
    }
    int start = 0;
    g_match_info_fetch_pos(match, 2, &start, NULL);
    Expectation added = {g_match_info_fetch(match, 1), g_match_info_fetch(match, 2), comment->line,
                         offset + start};
    const Expectation *earlier = expectations_find(expectations, added.label);
    unsigned earlier_line = earlier ? earlier->line : 0;
    g_array_append_val(expectations, added);
    if (earlier_line) {
        return error_set(error, "line %u has EXPECT %s too; to allow either result, join them with ||",
                         earlier_line, added.label);
    }
    for (const char *at = added.text, *end; true; at = end + strlen(" || ")) {
        end = end_of_choice(at);
        g_autofree char *choice = g_strndup(at, end - at);
        if (!starts_with_kind(choice) || text_matches(choice, "\\A(?:ok.|[\\w-]+ )")) {
            return error_set(error, "'%s' is neither ok nor a kind of failure, such as cannot-select",
                             choice);
        }
        if (!*end) {
            return true;
        }
    }
}

GArray *expectations_read(const char *text, const char *path, GError **error)
{
    g_autoptr(GArray) expectations = g_array_new(FALSE, FALSE, sizeof(Expectation));
    g_array_set_clear_func(expectations, clear_expectation);
    for (Comment comment = {0}; syntax_next_comment(text, &comment);) {
        g_autofree char *line = g_strchomp(g_strndup(comment.start, comment.length));
        if (is_meant_as_expectation(line) &&
            !add_line(expectations, line, &comment, comment.start - text, error)) {
            g_prefix_error(error, "%s:%u: ", path, comment.line);
            return NULL;
        }
    }
    return g_steal_pointer(&expectations);
}

const Expectation *expectations_find(const GArray *expectations, const char *label)
{
    for (guint i = 0; i < expectations->len; i++) {
        if (g_str_equal(g_array_index(expectations, Expectation, i).label, label)) {
            return &g_array_index(expectations, Expectation, i);
        }
    }
    return NULL;
}

/* "-rust" of "22-rust". */
static const char *fork_of(const char *label)
{
    return label + strspn(label, "0123456789.");
}

const Expectation *expectations_find_older(const GArray *expectations, const char *label, int major)
{
    const Expectation *best = NULL;
    long best_rank = 1;
    for (guint i = 0; i < expectations->len; i++) {
        const Expectation *one = &g_array_index(expectations, Expectation, i);
        long own = g_ascii_isdigit(*one->label) ? strtol(one->label, NULL, 10) : 0;
        bool is_same_fork = g_str_equal(fork_of(one->label), fork_of(label));
        if (own <= major && (is_same_fork || !*fork_of(one->label)) && 2 * own + is_same_fork > best_rank) {
            best = one;
            best_rank = 2 * own + is_same_fork;
        }
    }
    return best;
}

/* A kind alone allows any message. */
static bool is_kind_of(const char *kind, const char *whole)
{
    return g_str_has_prefix(whole, kind) && whole[strlen(kind)] == ':' && !strchr(kind, ':');
}

bool expectation_allows(const char *expected, const char *actual)
{
    const char *end = end_of_choice(expected);
    g_autofree char *first = g_strndup(expected, end - expected);
    /* An outside llc does not say in which pass it was stopped. */
    return g_str_equal(first, actual) || is_kind_of(first, actual) ||
           (g_str_equal(actual, "hang") && is_kind_of(actual, first)) ||
           (*end && expectation_allows(end + strlen(" || "), actual));
}

char *expectations_set(const GArray *expectations, const char *text, const char *label, const char *expected)
{
    const Expectation *old = expectations_find(expectations, label);
    if (old) {
        return syntax_splice(text, old->start, strlen(old->text), expected);
    }
    /* After the comments that open the file. */
    size_t head = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    while (text[head] == ';' && strchr(text + head, '\n')) {
        head = strchr(text + head, '\n') + 1 - text;
    }
    g_autofree char *line =
        g_strdup_printf("; EXPECT %s: %s%s", label, expected, strstr(text, "\r\n") ? "\r\n" : "\n");
    return syntax_splice(text, head, 0, line);
}
