/* What IR for one target and one LLVM may say, and the types that we try in it. */
#pragma once

#include "codegen/target/backend.h"
#include "ir/type.h"

enum {
    DIALECT_MAX_SPACES = 12
};

typedef struct {
    const Backend *backend;
    const char *triple;
    const char *layout;
    int major; /* LLVM's version */
    unsigned alloca_space;
    unsigned program_space;
    unsigned space_count;
    unsigned common_space_count;         /* the rare ones follow */
    unsigned spaces[DIALECT_MAX_SPACES]; /* global memory first */
} Dialect;

Dialect dialect_new(const char *triple, const char *layout, int major);
/* A pointer into any other space is a handle for intrinsics, such as a buffer resource, and has no
 * arithmetic. */
bool dialect_has_space(const Dialect *dialect, unsigned address_space);
bool dialect_is_writable(const Dialect *dialect, unsigned address_space);
/* NULL for a common one. */
const RareSpace *dialect_rare_space(const Dialect *dialect, unsigned address_space);
unsigned dialect_pointer_bits(const Dialect *dialect, unsigned address_space);
unsigned dialect_index_bits(const Dialect *dialect, unsigned address_space);

typedef enum {
    TYPES_SWEEP,    /* what the sweep tries each generic operation on */
    TYPES_GENERIC,  /* those, and odd ones for campaigns */
    TYPES_REGISTER, /* what a target's own intrinsics tend to take, likeliest first */
} TypeSet;

/* An array of Type, with pointers at its end. */
GPtrArray *dialect_types(const Dialect *dialect, TypeSet set);
