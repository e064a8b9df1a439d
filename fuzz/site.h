/* One target on one compiler, with its catalogue: where a campaign or a sweep works. Lists are arrays of
 * Site. */
#pragma once

#include "generator/catalogue.h"

typedef struct {
    Compiler *compiler; /* borrowed */
    Target target;
    Catalogue *catalogue;
} Site;

#define SITE(sites, i) (&g_array_index(sites, Site, i))

/* Part `index` of `count`, counting from 0. */
typedef struct {
    unsigned index;
    unsigned count;
} Shard;

GArray *sites_new(void);
/* Loads the catalogues, discovering those that are not cached in `jobs` processes. */
bool sites_load_catalogues(GArray *sites, unsigned jobs, GError **error);
json_t *sites_names(const GArray *sites);
