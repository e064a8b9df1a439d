/* Random programs, and changes to them. Each result verifies if its input did. The same draws give the same
 * bytes. */
#pragma once

#include "generator/catalogue.h"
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
/* A changed copy. `donor`, which may be NULL, is spliced from. */
Program *generator_mutate(const Generator *generator, const Program *program, const Program *donor);
