/* Splits PTX into words and single signs. A word keeps its dots: "ld.param.b32", ".align", "%tid.x". */
#pragma once

#include "values/ptx/opcode.h"

/* A value: to look ahead, copy it. */
typedef struct {
    const char *text; /* the present token, within a string that ends in NUL */
    size_t length;    /* 0 at the end */
} PtxLexer;

PtxLexer ptx_lexer_start(const char *text);
void ptx_lexer_advance(PtxLexer *lexer);
bool ptx_lexer_is(const PtxLexer *lexer, const char *token);
/* Advances if the present token is that one. */
bool ptx_lexer_take(PtxLexer *lexer, const char *token);
bool ptx_lexer_at_name(const PtxLexer *lexer);
/* The present token, in `buffer`. */
const char *ptx_lexer_copy(const PtxLexer *lexer, GString *buffer);

void ptx_lexer_skip_line(PtxLexer *lexer);
/* Goes past the next such sign. */
void ptx_lexer_skip_past(PtxLexer *lexer, char sign);

/* Takes an integer, perhaps negative. */
bool ptx_lexer_integer(PtxLexer *lexer, guint64 *value);
/* Takes a number of that kind and width. Those that would need converting are refused. */
bool ptx_lexer_literal(PtxLexer *lexer, PtxKind kind, unsigned width, guint64 *bits);
/* Takes "+4", "+-4" or "-4" if one follows, and adds it. */
bool ptx_lexer_offset(PtxLexer *lexer, guint64 *sum);
