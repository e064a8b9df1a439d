/* How like the output of real front ends a program is, by the counts of scripts/count-usage. */
#pragma once

#include "codegen/target/backend.h"
#include "ir/program.h"

typedef struct {
    const char *rarest;  /* the operation that real IR has least often; NULL if there is no code */
    unsigned count;      /* of that one */
    bool has_new_types;  /* some operation was never seen on its types here */
    const Type *unusual; /* a type that front ends hardly use, or NULL */
} Usage;

Usage usage_of(const Program *program, const Backend *backend);
