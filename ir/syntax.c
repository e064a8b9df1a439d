#include "ir/syntax.h"

#include "base/text.h"

#include <string.h>

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '.' || c == '_' || c == '-' || c == '$' || c == '+';
}

const char *syntax_skip_space(const char *at)
{
    while (g_ascii_isspace(*at)) {
        at++;
    }
    return at;
}

/* IR strings have no escaped quote. */
static const char *skip_string(const char *at)
{
    at = strchrnul(at + 1, '"');
    return at + (*at != '\0');
}

static const char *skip_group(const char *at)
{
    int depth = 0;
    do {
        if (*at == '"') {
            at = skip_string(at);
            continue;
        }
        depth += *at == '(' || *at == '[' || *at == '{' || *at == '<';
        depth -= *at == ')' || *at == ']' || *at == '}' || *at == '>';
        at++;
    } while (*at && depth > 0);
    return at;
}

const char *syntax_skip_name(const char *at)
{
    if (*++at == '"') {
        return skip_string(at);
    }
    while (is_name_character(*at)) {
        at++;
    }
    return at;
}

const char *syntax_skip_term(const char *at)
{
    if (!*at) {
        return at;
    }
    if (strchr("([{<", *at)) {
        return skip_group(at);
    }
    if (*at == '"') {
        return skip_string(at);
    }
    if (!strchr("%@!#", *at) && !is_name_character(*at)) {
        return at + 1;
    }
    const char *end = syntax_skip_name(at);
    return *end == '(' || (*end == '{' && *at == '!') ? skip_group(end) : end;
}

const char *syntax_end_of_item(const char *at)
{
    while (*at && !strchr(",)]}>", *at)) {
        at = syntax_skip_term(at);
    }
    return at;
}

bool syntax_is_word(const char *at, const char *word)
{
    size_t length = strlen(word);
    return strncmp(at, word, length) == 0 && !is_name_character(at[length]);
}

bool syntax_is_among(const char *at, const char *list)
{
    char word[24];
    size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
    if (length >= sizeof word || is_name_character(at[length])) {
        return false;
    }
    memcpy(word, at, length);
    word[length] = '\0';
    return text_has_word(list, word);
}

bool syntax_next_comment(const char *text, Comment *comment)
{
    const char *at = comment->start ? comment->start + comment->length
                                    : text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0);
    comment->line = MAX(comment->line, 1);
    for (bool is_blank = true; *at;) {
        const char *end = *at == '"' ? skip_string(at) : *at == ';' ? strchrnul(at, '\n') : at + 1;
        if (*at == ';' && is_blank) {
            *comment = (Comment){at, end - at, comment->line};
            return true;
        }
        is_blank = *at == '\n' || (is_blank && g_ascii_isspace(*at));
        for (const char *line = at; (line = memchr(line, '\n', end - line)); line++) {
            comment->line++;
        }
        at = end;
    }
    return false;
}

#define DIRECTIVE "(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|CHECK(?:[-{][\\w{},-]{0,40})?)"

char *syntax_defuse(const char *text)
{
    /* A label gets quotes, so that it can have an escape. */
    g_autofree char *labels = text_replace(text, "^([\\w.$-]*" DIRECTIVE "):", "\"\\1\":");
    return text_replace(labels, "(" DIRECTIVE "):", "\\1\\\\3A");
}

unsigned syntax_most_lanes(const char *text, unsigned limit)
{
    unsigned most = 0;
    for (const char *at = text; *(at += strcspn(at, "<\";"));) {
        char *end = (char *)(*at == '"' ? skip_string(at) : *at == ';' ? strchrnul(at, '\n') : at + 1);
        unsigned long lanes = *at == '<' ? strtoul(end, &end, 10) : 0;
        most = lanes < limit && g_str_has_prefix(end, " x ") ? MAX(most, lanes) : most;
        at = end;
    }
    return most;
}

char *syntax_unquote(const char *text, size_t length)
{
    bool is_quoted = length >= 2 && *text == '"';
    GString *plain = g_string_new(NULL);
    for (const char *at = text + is_quoted, *end = text + length - is_quoted; at < end; at++) {
        bool is_code = *at == '\\' && at + 2 < end && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        g_string_append_c(plain,
                          is_code ? g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]) : *at);
        at += is_code ? 2 : *at == '\\' && at[1] == '\\';
    }
    return g_string_free(plain, FALSE);
}

const char *syntax_end_of_code(const char *line)
{
    while (*(line += strcspn(line, ";\"")) == '"') {
        line = skip_string(line);
    }
    return line;
}

const char *syntax_next_name(const char *at, const char *sigils, const char **end)
{
    while (*(at += strcspn(at, "\"%@!#$"))) {
        *end = *at == '"' ? skip_string(at) : syntax_skip_name(at);
        if (strchr(sigils, *at)) {
            return at;
        }
        at = *end;
    }
    return NULL;
}

bool syntax_mentions(const char *text, const char *name)
{
    for (const char *end = text, *at; (at = syntax_next_name(end, "%@", &end));) {
        if (!strncmp(at, name, end - at) && !name[end - at]) {
            return true;
        }
    }
    return false;
}

bool syntax_mentions_global(const char *text)
{
    return strchr(text, '@') && syntax_next_name(text, "@", &text);
}

char *syntax_rename(const char *text, const char *sigils, GHashTable *names)
{
    GString *renamed = NULL;
    const char *copied = text;
    for (const char *end = text, *at; (at = syntax_next_name(end, sigils, &end));) {
        g_autofree char *name = g_strndup(at, end - at);
        const char *replacement = g_hash_table_lookup(names, name);
        if (replacement) {
            renamed = renamed ? renamed : g_string_new(NULL);
            g_string_append(g_string_append_len(renamed, copied, at - copied), replacement);
            copied = end;
        }
    }
    return renamed ? g_string_free(g_string_append(renamed, copied), FALSE) : NULL;
}

char *syntax_splice(const char *text, size_t start, size_t length, const char *replacement)
{
    return g_strdup_printf("%.*s%s%s", (int)start, text, replacement, text + start + length);
}
