#include "reports/matrix.h"

#include "base/text.h"

enum {
    MAX_TYPES = 4
};

static const char *target_name(const json_t *row)
{
    return json_get_text(json_object_get(row, "target"), "name");
}

static bool is_ok(const json_t *row)
{
    return g_strcmp0(json_get_text(row, "kind"), "ok") == 0;
}

/* What the rows of one line have in common: "gap", "needs-feature -mcpu=sm_90", "ok since sm_70 +ptx60". */
static char *result_of(const json_t *row)
{
    const char *verdict = json_get_text(row, "verdict");
    const json_t *since = json_object_get(row, "since");
    g_auto(GStrv) needs = json_to_strv(json_object_get(row, "needs"));
    g_autofree char *detail =
        json_is_object(since)
            ? g_strjoin(" ", "since", json_get_text(since, "cpu"), json_get_text(since, "features"),
                        json_is_true(json_object_get(since, "confirmed")) ? NULL : "(by LLVM alone)", NULL)
        : needs ? text_shell_join(needs)
        : json_get_text(row, "fallback")
            ? g_strdup(json_object_get(row, "witness") ? "wrong-code; lower --force cures it"
                                                       : "triage lower cures it")
        : verdict                         ? g_strdup(json_get_text(row, "kind"))
        : json_get_text(row, "unchecked") ? g_strdup("compiles, but was not checked")
                                          : g_strdup("");
    return g_strdup_printf("%-14s %-34s", verdict ? verdict : json_get_text(row, "kind"), detail);
}

static void append_types(GString *text, const GPtrArray *types)
{
    for (guint i = 0; i < MIN(types->len, MAX_TYPES); i++) {
        g_string_append_printf(text, "%s%s", i ? ", " : "", (char *)types->pdata[i]);
    }
    if (types->len > MAX_TYPES) {
        g_string_append_printf(text, " and %u more", types->len - MAX_TYPES);
    }
}

/* Rows `start` to `end` are of one operation. */
static void append_operation(GString *text, const json_t *rows, size_t start, size_t end, bool shows_all)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) type_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = start; i < end; i++) {
        const json_t *row = json_array_get(rows, i);
        const char *verdict = json_get_text(row, "verdict");
        if (!shows_all && (is_ok(row) || (verdict && !text_has_word("bug gap", verdict)))) {
            continue;
        }
        g_autofree char *result = result_of(row);
        guint index = results->len;
        if (!g_ptr_array_find_with_equal_func(results, result, g_str_equal, &index)) {
            g_ptr_array_add(results, g_steal_pointer(&result));
            g_ptr_array_add(type_lists, g_ptr_array_new());
        }
        const char *type = json_string_value(json_array_get(json_object_get(row, "types"), 0));
        if (!g_ptr_array_find_with_equal_func(type_lists->pdata[index], type, g_str_equal, NULL)) {
            g_ptr_array_add(type_lists->pdata[index], (gpointer)type);
        }
    }
    for (guint i = 0; i < results->len; i++) {
        g_string_append_printf(text, "  %-44s %s ",
                               i ? "" : json_get_text(json_array_get(rows, start), "operation"),
                               (char *)results->pdata[i]);
        append_types(text, type_lists->pdata[i]);
        g_string_append_c(text, '\n');
    }
}

static void append_totals(GString *text, const json_t *rows, size_t start, size_t end, unsigned operations)
{
    static const char *const names[] = {"ok", "bug", "gap", "needs-feature", "unsupported", "failing"};
    unsigned counts[G_N_ELEMENTS(names)] = {0};
    unsigned unchecked = 0;
    for (size_t i = start; i < end; i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = is_ok(row) ? "ok" : json_get_text(row, "verdict");
        size_t k = 0;
        while (k + 1 < G_N_ELEMENTS(names) && g_strcmp0(name, names[k]) != 0) {
            k++;
        }
        counts[k]++;
        unchecked += json_get_text(row, "unchecked") != NULL;
    }
    g_string_append_printf(text, "%s: %zu forms of %u operations: %u ok",
                           target_name(json_array_get(rows, start)), end - start, operations, counts[0]);
    if (unchecked) {
        g_string_append_printf(text, " (%u of them only compiled)", unchecked);
    }
    for (size_t k = 1; k < G_N_ELEMENTS(names); k++) {
        if (counts[k]) {
            g_string_append_printf(text, ", %u %s", counts[k], names[k]);
        }
    }
    g_string_append_c(text, '\n');
}

static size_t end_of_run(const json_t *rows, size_t start, size_t limit, const char *key)
{
    size_t end = start;
    while (end < limit && json_equal(json_object_get(json_array_get(rows, end), key),
                                     json_object_get(json_array_get(rows, start), key))) {
        end++;
    }
    return end;
}

char *matrix_text(const json_t *rows, bool shows_all)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GString) totals = g_string_new(NULL);
    for (size_t start = 0, end; start < json_array_size(rows); start = end) {
        end = end_of_run(rows, start, json_array_size(rows), "target");
        const json_t *first = json_array_get(rows, start);
        g_auto(GStrv) arguments = json_to_strv(json_object_get(first, "llc_args"));
        g_autofree char *flags = text_shell_join(arguments);
        g_string_append_printf(text, "%s (LLVM %s, %s)\n  %-44s %-49s %s\n", target_name(first),
                               json_get_text(first, "llvm"), flags, "OPERATION", "RESULT", "TYPES");
        unsigned operations = 0;
        for (size_t at = start, next; at < end; at = next, operations++) {
            next = end_of_run(rows, at, end, "operation");
            append_operation(text, rows, at, next, shows_all);
        }
        g_string_append_c(text, '\n');
        append_totals(totals, rows, start, end, operations);
    }
    g_string_append(text, totals->str);
    return g_string_free(
        g_string_append(text, shows_all ? "" : "Only bugs and gaps are listed; --all lists every result.\n"),
        FALSE);
}

static char *key_of(const json_t *row)
{
    return g_strdup_printf("%s: %s", target_name(row), json_get_text(row, "form"));
}

MatrixChanges matrix_compare(const json_t *baseline, const json_t *rows)
{
    MatrixChanges changes = {.text = g_string_new(NULL)};
    g_autoptr(GHashTable) now = text_table_new(NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        g_hash_table_insert(now, key_of(json_array_get(rows, i)), json_array_get(rows, i));
    }
    for (size_t i = 0; i < json_array_size(baseline); i++) {
        const json_t *before = json_array_get(baseline, i);
        g_autofree char *key = key_of(before);
        const json_t *after = g_hash_table_lookup(now, key);
        const char *old_kind = json_get_text(before, "kind");
        const char *new_kind = after ? json_get_text(after, "kind") : "no longer valid";
        changes.compared += after != NULL;
        if (g_strcmp0(old_kind, new_kind) != 0) {
            changes.changed++;
            const char *word = !after          ? "gone"
                               : is_ok(after)  ? "fixed"
                               : is_ok(before) ? "regressed"
                                               : "changed";
            g_string_append_printf(changes.text, "%-10s%s: was %s, now %s\n", word, key, old_kind, new_kind);
        }
    }
    changes.added = g_hash_table_size(now) - MIN(changes.compared, g_hash_table_size(now));
    return changes;
}
