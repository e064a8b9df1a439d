/* Constants at the edges where instruction patterns and DAG combines start or stop to apply. */
#pragma once

#include "ir/type.h"

/* What an operand is for, where some constants would make the instruction undefined. */
typedef enum {
    ROLE_VALUE,
    ROLE_DIVISOR,
    ROLE_SHIFT,
    ROLE_INDEX, /* below a limit */
    ROLE_LOOSE, /* a value, some of whose lanes are undef or poison */
} Role;

/* NULL for a type that has no harmless constant: a pointer's would be null. */
char *constant_random(GRand *random, const Type *type, Role role, unsigned limit);
/* `value` in every lane of an integer or float type. NULL for other types. */
char *constant_splat(const Type *type, gint64 value);
/* 0, 1 or -1 in every lane. NULL if the role or the type rules out the one that was drawn. */
char *constant_extreme(GRand *random, const Type *type, Role role);
/* `earlier`, a constant of the type, or what combines pair with it: its complement, its mask. NULL likewise.
 */
char *constant_echo(GRand *random, const Type *type, Role role, const char *earlier);
