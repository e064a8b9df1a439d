#include "generator/syntax.h"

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

const char *syntax_end_of_code(const char *line)
{
    while (*line && *line != ';') {
        line = *line == '"' ? skip_string(line) : line + 1;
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
