/* One target on one compiler, with its catalogue: where a campaign or a sweep works. Lists are arrays of
 * FuzzTarget. */
#pragma once

#include "generator/catalogue/catalogue.h"

typedef struct {
    Compiler *compiler; /* borrowed */
    Target target;
    Catalogue *catalogue;
    unsigned oracles;   /* as in a Request */
    bool names_oracles; /* the user has chosen just those */
} FuzzTarget;

#define FUZZ_TARGET(fuzz_targets, i) (&g_array_index(fuzz_targets, FuzzTarget, i))

/* Part `index` of `count`, counting from 0. */
typedef struct {
    unsigned index;
    unsigned count;
} Shard;

GArray *fuzz_targets_new(void);
/* Loads the catalogues, discovering those that are not cached in `jobs` processes. */
bool fuzz_targets_load_catalogues(GArray *fuzz_targets, unsigned jobs, GError **error);
json_t *fuzz_targets_names(const GArray *fuzz_targets);
