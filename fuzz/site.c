#include "fuzz/site.h"

#include "codegen/pool.h"

#include <stdio.h>

static void clear_site(gpointer data)
{
    catalogue_free(((Site *)data)->catalogue);
}

GArray *sites_new(void)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(Site));
    g_array_set_clear_func(sites, clear_site);
    return sites;
}

static bool fill_cache(Lane *lane, void *context, GError **error)
{
    const GPtrArray *missing = context;
    for (unsigned i; (i = lane_take_ticket(lane)) < missing->len;) {
        const Site *site = missing->pdata[i];
        g_autoptr(Catalogue) catalogue = catalogue_load(site->compiler, &site->target, error);
        if (!catalogue) {
            return false;
        }
    }
    return true;
}

bool sites_load_catalogues(GArray *sites, unsigned jobs, GError **error)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (guint i = 0; i < sites->len; i++) {
        if (!catalogue_is_cached(SITE(sites, i)->compiler, &SITE(sites, i)->target)) {
            g_ptr_array_add(missing, SITE(sites, i));
        }
    }
    if (missing->len) {
        fputs("Discovering this LLVM's intrinsics, which takes a few seconds for each target, once\n",
              stderr);
    }
    if (missing->len > 1 && jobs > 1 &&
        !pool_run(&(PoolPlan){MIN(jobs, missing->len), missing, fill_cache}, error)) {
        return false;
    }
    for (guint i = 0; i < sites->len; i++) {
        Site *site = SITE(sites, i);
        site->catalogue = catalogue_load(site->compiler, &site->target, error);
        if (!site->catalogue) {
            return false;
        }
    }
    return true;
}

json_t *sites_names(const GArray *sites)
{
    json_t *names = json_array();
    for (guint i = 0; i < sites->len; i++) {
        json_array_append_new(names, json_text(SITE(sites, i)->target.name));
    }
    return names;
}
