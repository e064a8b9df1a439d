/* The lexical level of IR text. Nothing here needs LLVM, and nothing here can fail on bad text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

const char *syntax_skip_space(const char *at);
/* Past one term: a word or name with the brackets that touch it, a string, a bracketed group, or one sign. */
const char *syntax_skip_term(const char *at);
/* Past the name that starts at `at` with its sigil. */
const char *syntax_skip_name(const char *at);
/* The next comma or closing bracket that is not nested, or the end. */
const char *syntax_end_of_item(const char *at);
bool syntax_is_word(const char *at, const char *word);
/* Whether the word at `at` is in a list with spaces between. */
bool syntax_is_among(const char *at, const char *list);
/* Where the line's comment starts, or its end. */
const char *syntax_end_of_code(const char *line);

/* A line that holds only a comment. Start from {0}: `for (Comment c = {0}; syntax_next_comment(text, &c);)`.
 */
typedef struct {
    const char *start; /* at its semicolon */
    size_t length;
    unsigned line; /* counting from 1 */
} Comment;

/* What only looks like one, inside a string of several lines, is passed over. */
bool syntax_next_comment(const char *text, Comment *comment);
/* The same IR, spelt so that lit and FileCheck find no directive, such as RUN:, in it. */
char *syntax_defuse(const char *text);
/* The greatest number of lanes below `limit` among the vector types in the text, or 0. */
unsigned syntax_most_lanes(const char *text, unsigned limit);
/* A name or a string without its quotes and \XX escapes. */
char *syntax_unquote(const char *text, size_t length);

/* Finds the next name with one of the sigils, outside strings, and sets *end past it. NULL at the end. */
const char *syntax_next_name(const char *at, const char *sigils, const char **end);
bool syntax_mentions(const char *text, const char *name);
bool syntax_mentions_global(const char *text);
/* Replaces each %name and @name that is a key of `names`. NULL if there is none. */
char *syntax_rename(const char *text, const char *sigils, GHashTable *names);
/* The text with the bytes from `start`, `length` long, replaced. */
char *syntax_splice(const char *text, size_t start, size_t length, const char *replacement);
