#include "reports/replay_report.h"

#include "codegen/text.h"
#include "reports/versions.h"

static const char *const status_names[] = {"same", "fixed", "changed", "regressed", "new", "skipped"};

void replay_result_free(ReplayResult *result)
{
    g_free(result->path);
    g_free(result->label);
    g_free(result->llvm);
    g_free(result->expected);
    g_free(result->actual);
    g_free(result->reason);
    g_free(result);
}

bool replay_status_fails(ReplayStatus status)
{
    return status == REPLAY_FIXED || status == REPLAY_CHANGED || status == REPLAY_REGRESSED;
}

static char *details(const ReplayResult *result)
{
    return result->reason     ? g_strdup(result->reason)
           : result->expected ? g_strdup_printf("expected '%s', got '%s'", result->expected, result->actual)
                              : g_strdup_printf("got '%s'", result->actual);
}

char *replay_report_text(const GPtrArray *results)
{
    GString *text = g_string_new(NULL);
    unsigned counts[REPLAY_STATUS_COUNT] = {0};
    for (guint i = 0; i < results->len; i++) {
        const ReplayResult *result = results->pdata[i];
        counts[result->status]++;
        g_autofree char *why = details(result);
        if (result->reason) {
            g_string_append_printf(text, "%-10s%s\n", status_names[result->status], why);
        } else if (result->status != REPLAY_SAME) {
            g_string_append_printf(text, "%-10s%s: %s\n", status_names[result->status], result->path, why);
        }
        if (i + 1 < results->len &&
            g_str_equal(result->label, ((ReplayResult *)results->pdata[i + 1])->label)) {
            continue;
        }
        g_string_append_printf(text, "LLVM %s: %u as expected", result->label, counts[REPLAY_SAME]);
        for (int status = REPLAY_SAME; status < REPLAY_STATUS_COUNT; counts[status++] = 0) {
            if (status != REPLAY_SAME && counts[status]) {
                g_string_append_printf(text, ", %u %s", counts[status], status_names[status]);
            }
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

char *replay_report_versions(const GPtrArray *results)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GHashTable) by_path =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < results->len; i++) {
        const ReplayResult *result = results->pdata[i];
        if (!g_hash_table_contains(by_path, result->path)) {
            g_hash_table_insert(by_path, result->path, versions_new());
            g_ptr_array_add(paths, result->path);
        }
        versions_add(g_hash_table_lookup(by_path, result->path), result->llvm, result->kind, NULL);
    }
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *sentence = versions_sentence(g_hash_table_lookup(by_path, paths->pdata[i]));
        g_string_append_printf(text, "%s: %s\n", (char *)paths->pdata[i], sentence);
    }
    return g_string_free(text, FALSE);
}

json_t *replay_report_json(const GPtrArray *results)
{
    json_t *array = json_array();
    for (guint i = 0; i < results->len; i++) {
        const ReplayResult *result = results->pdata[i];
        json_array_append_new(
            array, json_pack("{s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "file", json_text(result->path), "llvm",
                             json_text(result->llvm), "label", json_text(result->label), "status",
                             status_names[result->status], "expected", json_text(result->expected), "actual",
                             json_text(result->actual), "reason", json_text(result->reason)));
    }
    return array;
}

/* XML 1.0 has no way to write most control characters. */
static char *xml_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *printable = text_replace(valid, "[\\x01-\\x1f]", "?");
    return g_markup_escape_text(printable, -1);
}

char *replay_report_junit(const GPtrArray *results)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    unsigned failures = 0;
    unsigned skipped = 0;
    for (guint i = 0; i < results->len; i++) {
        const ReplayResult *result = results->pdata[i];
        g_autofree char *name = xml_text(result->path);
        g_autofree char *label = xml_text(result->label);
        g_autofree char *plain = details(result);
        g_autofree char *why = xml_text(plain);
        g_string_append_printf(cases, "  <testcase classname=\"llvm-%s\" name=\"%s\" time=\"%.3f\">", label,
                               name, result->seconds);
        if (replay_status_fails(result->status)) {
            failures++;
            g_string_append_printf(cases, "<failure type=\"%s\" message=\"%s\"/>",
                                   status_names[result->status], why);
        } else if (result->status != REPLAY_SAME) {
            skipped++;
            g_string_append_printf(cases, "<skipped message=\"%s: %s\"/>", status_names[result->status], why);
        }
        g_string_append(cases, "</testcase>\n");
    }
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                           "<testsuite name=\"triage replay\" tests=\"%u\" failures=\"%u\" errors=\"0\" "
                           "skipped=\"%u\">\n%s</testsuite>\n",
                           results->len, failures, skipped, cases->str);
}
