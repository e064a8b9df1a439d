#include "triage/expectation.h"

#include "codegen/text.h"

#include <string.h>

char *expectation_of(FailureKind kind, const char *signature)
{
    return kind == KIND_OK || !*signature ? g_strdup(kind_name(kind))
                                          : g_strconcat(kind_name(kind), ": ", signature, NULL);
}

static bool match_line(const char *text, const char *label, GMatchInfo **match)
{
    g_autofree char *escaped = g_regex_escape_string(label, -1);
    g_autofree char *pattern =
        g_strdup_printf("^(?:\xEF\xBB\xBF)?[ \\t]*;[ \\t]*EXPECT[ \\t]+%s:[ \\t]*([^\\r\\n]*)", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_match(regex, text, 0, match);
}

char *expectation_find(const char *text, const char *label)
{
    g_autoptr(GMatchInfo) match = NULL;
    return match_line(text, label, &match) ? g_strchomp(g_match_info_fetch(match, 1)) : NULL;
}

char *expectation_set(const char *text, const char *label, const char *expectation)
{
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    if (match_line(text, label, &match) && g_match_info_fetch_pos(match, 1, &start, &end)) {
        return g_strdup_printf("%.*s%s%s", start, text, expectation, text + end);
    }
    /* After the comments that open the file. */
    g_autofree char *head = text_capture(text, "\\A((?:\xEF\xBB\xBF)?(?:;[^\\n]*\\n)*)");
    return g_strdup_printf("%s; EXPECT %s: %s%s%s", head, label, expectation,
                           strstr(text, "\r\n") ? "\r\n" : "\n", text + strlen(head));
}
