/* Random programs, and changes to them. Each result verifies if its input did. The same draws give the same
 * bytes. */
#pragma once

#include "generator/catalogue/catalogue.h"
#include "generator/steering.h"

typedef struct {
    Catalogue *catalogue;
    GRand *random;
    const Steering *steering;      /* may be NULL */
    const GPtrArray *target_forms; /* the forms of target intrinsics to draw from; may be NULL */
    bool is_guided;                /* prefer the forms with the most promise */
    bool is_plain;                 /* keep to common scalars, which compile fast and have the most combines */
} Generator;

/* One function of about `size` instructions, and perhaps one that it calls. */
Program *generator_program(const Generator *generator, unsigned size);
/* Adds `count` snippets of a few operations each. They are alike in their types, so they bundle well. */
void generator_snippets(const Generator *generator, unsigned count, GPtrArray *programs);

/* A changed copy. `donor`, which may be NULL, is spliced from. */
Program *generator_mutate(const Generator *generator, const Program *program, const Program *donor);
/* The same for a small snippet, and the result is one. NULL for other programs, or if steering objects. */
Program *generator_havoc(const Generator *generator, const Program *snippet, const Program *donor);
