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
/* Where the line's comment starts, or its end. */
const char *syntax_end_of_code(const char *line);

/* Finds the next name with one of the sigils, outside strings, and sets *end past it. NULL at the end. */
const char *syntax_next_name(const char *at, const char *sigils, const char **end);
/* Replaces each %name and @name that is a key of `names`. NULL if there is none. */
char *syntax_rename(const char *text, const char *sigils, GHashTable *names);
/* The text with the bytes from `start`, `length` long, replaced. */
char *syntax_splice(const char *text, size_t start, size_t length, const char *replacement);
