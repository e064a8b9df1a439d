#include "cli/command.h"

#include "db/findings.h"
#include "db/merge.h"
#include "reports/fields.h"
#include "reports/listing.h"
#include "triage/judge/rank.h"

#include <stdio.h>

static gboolean fails_on_new;

static const GOptionEntry entries[] = {
    {"fail-on-new", 0, 0, G_OPTION_ARG_NONE, &fails_on_new,
     "Exit 1 if a bug or a gap is new, or a fixed one is back"},
    {0},
};

/* Without a target, only checks them. One is open at a time, since a cluster makes thousands. */
static bool add_sources(Store *target, char *const *paths, GError **error)
{
    for (; *paths; paths++) {
        g_autoptr(Store) source = store_open(*paths, STORE_READ, error);
        if (!source || !(target ? merge_store(target, source, error) : store_check(source, error))) {
            return false;
        }
    }
    return true;
}

/* Those of `after` that are new or have come back. It borrows them. */
static GPtrArray *find_news(const GPtrArray *before, const GPtrArray *after)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < before->len; i++) {
        g_hash_table_insert(known, ((Finding *)before->pdata[i])->id, before->pdata[i]);
    }
    GPtrArray *news = g_ptr_array_new();
    for (guint i = 0; i < after->len; i++) {
        Finding *finding = after->pdata[i];
        const Finding *old = g_hash_table_lookup(known, finding->id);
        if (!old || finding->returned_us > old->returned_us) {
            g_ptr_array_add(news, finding);
        }
    }
    return news;
}

static ExitStatus run(Options *options, GError **error)
{
    g_autoptr(Store) store =
        add_sources(NULL, options->operands, error) ? options_open_store(options, STORE_CREATE, error) : NULL;
    g_autoptr(GPtrArray) before = store ? findings_load(store, error) : NULL;
    g_autoptr(GPtrArray) after =
        before && add_sources(store, options->operands, error) ? rank_load(store, error) : NULL;
    if (!after || !store_commit(store, error)) {
        return EXIT_ERROR;
    }
    g_autoptr(GPtrArray) news = find_news(before, after);
    g_autoptr(GPtrArray) of_new_causes = causes_keep_new(news, after);
    g_autoptr(json_t) ids = json_array();
    bool is_alarming = false;
    for (guint i = 0; i < news->len; i++) {
        json_array_append_new(ids, json_string(((Finding *)news->pdata[i])->id));
        is_alarming |= finding_is_alarming(news->pdata[i]);
    }
    if (options->wants_json) {
        g_autoptr(json_t) summary = json_pack("{s:O, s:o, s:i}", "new", ids, "new_causes",
                                              fields_cause_ids(of_new_causes), "total", (int)after->len);
        fields_print(summary);
    } else {
        g_autofree char *table = listing_causes(of_new_causes, LISTING_SUMMARY);
        printf("%s%s%s: %u new of %u findings.\n", table, *table ? "\n" : "", store_path(store), news->len,
               after->len);
    }
    return fails_on_new && is_alarming ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

const Command command_merge = {"merge",
                               "DB...",
                               1,
                               G_MAXUINT,
                               "Join databases into --db",
                               "Neither their order nor merging one again changes the result. If one cannot "
                               "be read, nothing is merged.\n\n"
                               "Example:\n  triage merge shard-*.db --db all.db",
                               OPTIONS_JSON | OPTIONS_DATABASE,
                               entries,
                               run};
