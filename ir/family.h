/* Operations that LLVM implements together, so that one patch mends them all. */
#pragma once

#include <stdbool.h>

typedef enum {
    AUDIENCE_ALL,
    AUDIENCE_SCALABLE, /* made for targets with scalable vectors */
    AUDIENCE_CPU,      /* made for targets with a floating-point environment */
} Audience;

typedef struct {
    const char *name;       /* for people; part of a cause's id */
    const char *operations; /* globs, without "llvm." and "experimental." */
    const char *nodes;      /* globs for the nodes and generic opcodes that stand for them */
    Audience audience;
    bool is_one_cause; /* false if its members have only their audience in common */
} Family;

/* NULL for an operation that is in none. */
const Family *family_of(const char *operation);
