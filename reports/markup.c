#include "reports/markup.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_CHARACTERS = 500,
    CUT_NOTE_BYTES = 40,
};

static size_t longest_backticks(const char *text)
{
    size_t longest = 0;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`")) {
        longest = MAX(longest, strspn(at, "`"));
    }
    return longest;
}

void markup_block(GString *out, const char *language, const char *text, size_t limit)
{
    size_t length = strlen(text);
    /* The fences may each be as long as the text. */
    bool fits = length + 2 * longest_backticks(text) + CUT_NOTE_BYTES <= limit;
    g_autofree char *part = g_utf8_make_valid(text, (gssize)(fits ? length : MIN(length, limit / 4)));
    g_autofree char *fence = g_strnfill(MAX(longest_backticks(part) + 1, 3), '`');
    g_string_append_printf(out, "%s%s\n%s%s%s%s\n\n", fence, language, part,
                           g_str_has_suffix(part, "\n") ? "" : "\n", fits ? "" : "[the rest is cut off]\n",
                           fence);
}

static char *one_short_line(const char *text)
{
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(text, -1), "\r\n", ' ');
    g_autofree char *start = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MAX_CHARACTERS));
    return g_strconcat(start, strlen(start) < strlen(valid) ? "..." : "", NULL);
}

void markup_code(GString *out, const char *text)
{
    g_autofree char *line = one_short_line(text);
    g_autofree char *fence = g_strnfill(longest_backticks(line) + 1, '`');
    const char *padding = strlen(fence) > 1 ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, line, padding, fence);
}

void markup_prose(GString *out, const char *text)
{
    g_autofree char *line = one_short_line(text);
    /* A whole word at a time, so that no two spans touch. A backslash would not stop GitHub. */
    g_auto(GStrv) pieces = g_regex_split(
        text_regex("((?<![^\\s(])`[^`]+`(?=[.,;:)]*(?!\\S))|(?<!\\S)\\S*(?:@[\\w\"]|#\\d|(?i:gh)-\\d)\\S*)"),
        line, 0);
    for (guint i = 0; pieces[i]; i++) {
        if (i % 2 && text_matches(pieces[i], "\\A`[^`]+`\\z")) {
            g_string_append(out, pieces[i]);
        } else if (i % 2) {
            markup_code(out, pieces[i]);
        } else {
            g_autofree char *escaped =
                text_replace(pieces[i], "[\\\\`*<&~$]|(?<!\\w)_|_(?!\\w)|\\](?=\\()", "\\\\\\0");
            g_string_append(out, escaped);
        }
    }
}
