/* Several snippets as one function, since a back end spends far more on a function than on an instruction. */
#pragma once

#include "generator/mutate/snippet.h"

typedef struct {
    guint member; /* counting from 0, in the order of adding */
    guint index;  /* of the instruction in that snippet */
} Origin;

typedef struct {
    Program *program;
    GArray *origins; /* one for each instruction but the last */
    guint count;     /* of members */
    const Type *result_pointer;
    GHashTable *pools; /* of parameters, which members share */
    guint weight;
    const char *uniform_attribute; /* NULL unless it keeps uniform parameters so */
    guint uniform_words;
} Bundle;

/* Few registers hold uniform parameters. With `keeps_uniform` it is full when they are; otherwise more
 * diverge. */
Bundle *bundle_new(const Backend *backend, bool keeps_uniform);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

/* Whether it is a snippet, and returns nothing or something that can be stored instead. */
bool bundle_admits(const Program *program);
/* False if it has an operation so wide that a function of its own adds little to its cost. */
bool bundle_is_worthwhile(const Program *program);
/* Orders programs so that those that can share a function are together. */
int bundle_compare(const Program *a, const Program *b);
/* Adds a program that is admitted. False, with no change, if the bundle is full or of another kind. */
bool bundle_add(Bundle *bundle, const Program *snippet);
/* Roughly how many machine instructions it takes. */
guint bundle_weigh(const Program *program);
