#include "db/cause.h"

#include "base/text.h"

static void free_cause(gpointer data)
{
    g_ptr_array_unref(((Cause *)data)->findings);
    g_free(data);
}

GPtrArray *causes_of(const GPtrArray *findings)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func(free_cause);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        Cause *cause = g_hash_table_lookup(by_id, finding->cause);
        if (!cause) {
            cause = g_memdup2(&(Cause){finding->cause, finding->cause_title, finding, g_ptr_array_new()},
                              sizeof *cause);
            g_hash_table_insert(by_id, finding->cause, cause);
            g_ptr_array_add(causes, cause);
        }
        g_ptr_array_add(cause->findings, finding);
    }
    return causes;
}

GPtrArray *causes_keep_new(const GPtrArray *news, const GPtrArray *all)
{
    g_autoptr(GHashTable) is_news = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) old_causes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < news->len; i++) {
        g_hash_table_add(is_news, news->pdata[i]);
    }
    for (guint i = 0; i < all->len; i++) {
        if (!g_hash_table_contains(is_news, all->pdata[i])) {
            g_hash_table_add(old_causes, ((Finding *)all->pdata[i])->cause);
        }
    }
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < news->len; i++) {
        Finding *finding = news->pdata[i];
        if (finding->has_returned || !g_hash_table_contains(old_causes, finding->cause)) {
            g_ptr_array_add(kept, finding);
        }
    }
    return kept;
}

static void add_once(GPtrArray *values, GHashTable *seen, const char *value)
{
    if (value && *value && g_hash_table_add(seen, (gpointer)value)) {
        g_ptr_array_add(values, (gpointer)value);
    }
}

Extent cause_extent(const Cause *cause)
{
    Extent extent = {g_ptr_array_new_null_terminated(1, NULL, TRUE),
                     g_ptr_array_new_null_terminated(1, NULL, TRUE),
                     g_ptr_array_new_null_terminated(1, NULL, TRUE)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cause->findings->len; i++) {
        const Finding *finding = cause->findings->pdata[i];
        extent.count += finding->count;
        for (guint k = 0; k <= finding->cases->len; k++) {
            const Case *one = k ? finding->cases->pdata[k - 1] : finding->example;
            if (one->verdict == finding->example->verdict) {
                add_once(extent.operations, seen, one->operation);
                add_once(extent.types, seen, one->types);
                add_once(extent.targets, seen, one->target.name);
            }
        }
    }
    return extent;
}

Extent finding_extent(const Finding *finding)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)finding);
    return cause_extent(&(Cause){.findings = alone});
}

void extent_clear(Extent *extent)
{
    g_ptr_array_unref(extent->operations);
    g_ptr_array_unref(extent->types);
    g_ptr_array_unref(extent->targets);
}

char *cause_retitle(const GPtrArray *findings, const Case *one)
{
    const Backend *backend = target_backend(&one->target);
    bool is_shared = false;
    for (guint i = 0; i < findings->len; i++) {
        is_shared |=
            !g_str_equal(target_backend(&finding_best(findings->pdata[i])->target)->name, backend->name);
    }
    const char *code = g_str_has_prefix(one->signature, "Broken ")                ? "[CodeGen]"
                       : target_uses_global_isel(&one->target)                    ? "[GlobalISel]"
                       : strstr(one->pass, "DAG") || strstr(one->pass, "Unnamed") ? "[SelectionDAG]"
                                                                                  : "[CodeGen]";
    return is_shared ? text_replace(one->title, "\\A(?:\\[[^]]*\\])+", code) : g_strdup(one->title);
}
