/* A module that is put together from functions of many programs, each with only what it needs. */
#pragma once

#include "ir/program.h"

/* One function and all that it mentions, under names that no other excerpt has. */
typedef struct {
    GString *text;
    GHashTable *names;       /* from the program's to the new ones */
    GPtrArray *declarations; /* of Entity: the intrinsics, which excerpts share */
} Excerpt;

/*
 * `serial` makes the names unique, and `prefix` stands in for the function's own. NULL, with an interned
 * reason, if it has anything by which it could run code that is not its own.
 */
Excerpt *excerpt_new(const Program *program, const Function *function, const char *prefix, unsigned serial,
                     const char **reason);
void excerpt_free(Excerpt *excerpt);

/* Any text about its program, with the new names. */
char *excerpt_translate(const Excerpt *excerpt, const char *text);
/* Appends it. `declared` is the set of the names that the module has declared so far. */
void excerpt_append(const Excerpt *excerpt, GString *module, GHashTable *declared);
/* The serial number in a new name such as "@tried7_0", or G_MAXUINT. */
unsigned excerpt_serial_of(const char *name);
/* Gives the functions that a compiler's message names their own names back. */
char *excerpt_restore_names(const Excerpt *excerpt, const char *message);
