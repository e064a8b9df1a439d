/* Random programs, and changes to them. Each result verifies if its input did. The same draws give the same
 * bytes. */
#pragma once

#include "codegen/patterns/tree.h"
#include "generator/aim.h"
#include "generator/steering.h"

typedef struct {
    Catalogue *catalogue;
    GRand *random;
    const Steering *steering;      /* may be NULL */
    const GPtrArray *target_forms; /* the forms of target intrinsics to draw from; may be NULL */
    bool is_guided;                /* prefer the forms with the most promise */
    bool is_plain;                 /* keep to common scalars, which compile fast and have the most combines */
    bool is_dense;                 /* keep to a few operations that feed each other */
    /* If set, programs are for running: `void @f(ptr %in, ptr %out)` in this convention and space. */
    const struct Runnable *runnable;
    const Aim *aim;         /* may be NULL. Most programs are then ones that it chooses, but not all */
    const GPtrArray *aimed; /* its forms, if it is narrow */
} Generator;

typedef struct Runnable {
    const char *convention;
    unsigned address_space;
    bool (*knows_operation)(const char *operation);
    bool (*knows_type)(const Type *type);
} Runnable;

/* Whether that could be a program's one operation. */
bool runnable_admits(const Runnable *runnable, const Form *form);

/* One function of about `size` instructions, with what it calls and its globals. */
Program *generator_program(const Generator *generator, unsigned size);
/* One of the sizes and kinds that pay best. */
Program *generator_any_program(Generator generator);
/* One function, most of whose instructions compute on each other's results. */
Program *generator_dense_program(Generator generator);
/* Variables, aliases and their initializers, with little code. */
Program *generator_globals(const Generator *generator);
/* A plain instruction on one shape of type, whose last operand is a register or one extreme constant. */
typedef struct {
    const Form *form;
    bool has_constant;
    int constant;
} Corner;

/* An array of every Corner: a few thousand, which chance alone would take many times as long to meet. */
GArray *generator_list_corners(Catalogue *catalogue);
/* That corner, or with NULL a few instructions by chance. Most are snippets. NULL if steering objects. */
Program *generator_corner(const Generator *generator, const Corner *corner);
/* What may become a pattern's tree, in a function with these attributes. NULL if no IR is known for its root.
 */
Program *generator_pattern(const Generator *generator, const PatternNode *root, const char *attributes);
/* Adds `count` snippets of a few operations each. They are alike in their types, so they bundle well. */
void generator_snippets(const Generator *generator, unsigned count, GPtrArray *programs);

/* A changed copy. `donor`, which may be NULL, is spliced from. */
Program *generator_mutate(const Generator *generator, const Program *program, const Program *donor);
/* The same for a small snippet, and the result is one. NULL for other programs, or if steering objects. */
Program *generator_havoc(const Generator *generator, const Program *snippet, const Program *donor);
