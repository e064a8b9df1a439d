#include "values/ptx/lexer.h"

#include <string.h>

static const char *skip_blanks(const char *text)
{
    for (;;) {
        if (g_ascii_isspace(*text)) {
            text++;
        } else if (text[0] == '/' && text[1] == '/') {
            text = strchrnul(text, '\n');
        } else if (text[0] == '/' && text[1] == '*' && strstr(text + 2, "*/")) {
            text = strstr(text + 2, "*/") + 2;
        } else {
            return text;
        }
    }
}

PtxLexer ptx_lexer_start(const char *text)
{
    const char *start = skip_blanks(text);
    const char *end = start;
    for (;;) {
        if (g_ascii_isalnum(*end) || *end == '.' || *end == '%' || *end == '_' || *end == '$') {
            end++;
        } else if (end[0] == ':' && end[1] == ':') {
            end += 2;
        } else {
            return (PtxLexer){start, end > start ? (size_t)(end - start) : *start != '\0'};
        }
    }
}

void ptx_lexer_advance(PtxLexer *lexer)
{
    *lexer = ptx_lexer_start(lexer->text + lexer->length);
}

bool ptx_lexer_is(const PtxLexer *lexer, const char *token)
{
    return lexer->text[0] == token[0] && strncmp(lexer->text, token, lexer->length) == 0 &&
           !token[lexer->length];
}

bool ptx_lexer_take(PtxLexer *lexer, const char *token)
{
    bool is_there = ptx_lexer_is(lexer, token);
    if (is_there) {
        ptx_lexer_advance(lexer);
    }
    return is_there;
}

bool ptx_lexer_at_name(const PtxLexer *lexer)
{
    char first = lexer->text[0];
    return g_ascii_isalpha(first) || first == '%' || first == '_' || first == '$';
}

const char *ptx_lexer_copy(const PtxLexer *lexer, GString *buffer)
{
    return g_string_append_len(g_string_truncate(buffer, 0), lexer->text, (gssize)lexer->length)->str;
}

void ptx_lexer_skip_line(PtxLexer *lexer)
{
    *lexer = ptx_lexer_start(strchrnul(lexer->text, '\n'));
}

void ptx_lexer_skip_past(PtxLexer *lexer, char sign)
{
    while (lexer->length && lexer->text[0] != sign) {
        ptx_lexer_advance(lexer);
    }
    ptx_lexer_advance(lexer);
}

static bool take_digits(PtxLexer *lexer, size_t prefix, unsigned base, guint64 *value)
{
    char *end = NULL;
    *value = g_ascii_strtoull(lexer->text + prefix, &end, base);
    if (!g_ascii_isdigit(lexer->text[0]) || end + (*end == 'U') != lexer->text + lexer->length) {
        return false;
    }
    ptx_lexer_advance(lexer);
    return true;
}

bool ptx_lexer_integer(PtxLexer *lexer, guint64 *value)
{
    bool is_negative = ptx_lexer_take(lexer, "-");
    bool is_valid = take_digits(lexer, 0, 0, value);
    *value = is_negative ? -*value : *value;
    return is_valid;
}

bool ptx_lexer_literal(PtxLexer *lexer, PtxKind kind, unsigned width, guint64 *bits)
{
    int letter = lexer->text[0] == '0' ? g_ascii_tolower(lexer->text[1]) : 0;
    if (letter == 'f' || letter == 'd') {
        return (kind == PTX_FLOAT || kind == PTX_BITS) && width == (letter == 'f' ? 32 : 64) &&
               lexer->length == 2 + width / 4 && take_digits(lexer, 2, 16, bits);
    }
    if (kind == PTX_FLOAT || width > 64 || !ptx_lexer_integer(lexer, bits)) {
        return false;
    }
    *bits = width == 1 ? *bits != 0 : *bits & ptx_mask(width);
    return true;
}

bool ptx_lexer_offset(PtxLexer *lexer, guint64 *sum)
{
    guint64 offset = 0;
    bool is_there = ptx_lexer_take(lexer, "+") || ptx_lexer_is(lexer, "-");
    bool is_valid = !is_there || ptx_lexer_integer(lexer, &offset);
    *sum += offset;
    return is_valid;
}
