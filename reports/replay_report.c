#include "reports/replay_report.h"

#include "base/text.h"
#include "reports/versions.h"

static const char *const status_names[] = {"same", "fixed",   "changed", "regressed",
                                           "new",  "skipped", "error"};

void replay_result_free(ReplayResult *result)
{
    g_free(result->path);
    g_free(result->label);
    g_free(result->llvm);
    g_free(result->expected);
    g_free(result->actual);
    g_free(result->reason);
    g_free(result->baseline);
    g_free(result->log);
    g_free(result);
}

const char *replay_status_name(ReplayStatus status)
{
    return status_names[status];
}

static char *details(const ReplayResult *result)
{
    return result->reason     ? g_strdup(result->reason)
           : result->baseline ? g_strdup_printf("'%s' on LLVM %s, now '%s'", result->expected,
                                                result->baseline, result->actual)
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
        if (i + 1 < results->len && result->build == ((ReplayResult *)results->pdata[i + 1])->build) {
            continue;
        }
        g_string_append_printf(text, "LLVM %s: %u as expected", result->build, counts[REPLAY_SAME]);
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
            array, json_pack("{s:o, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:b}", "file", json_text(result->path),
                             "llvm", json_text(result->llvm), "label", json_text(result->label), "status",
                             status_names[result->status], "expected", json_text(result->expected), "actual",
                             json_text(result->actual), "reason", json_text(result->reason), "baseline",
                             json_text(result->baseline), "fails", result->fails_run));
    }
    return array;
}

/* XML 1.0 has no way to write most control characters. */
static char *xml_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *printable = text_replace(valid, "[\\x01-\\x08\\x0b-\\x1f]|\\xEF\\xBF[\\xBE\\xBF]", "?");
    return g_markup_escape_text(printable, -1);
}

/* Fixes and changes that do not fail the run are passed tests. */
static const char *element_for(const ReplayResult *result)
{
    return result->status == REPLAY_ERROR ? "error"
           : result->fails_run            ? "failure"
           : result->status >= REPLAY_NEW ? "skipped"
                                          : NULL;
}

static void append_test(GString *xml, const ReplayResult *result)
{
    /* Some readers tell tests apart by their name alone. */
    bool is_ambiguous = !g_str_equal(result->build, result->label);
    g_autofree char *plain_name =
        g_strconcat(result->path, is_ambiguous ? " on " : NULL, result->build, NULL);
    g_autofree char *name = xml_text(plain_name);
    g_autofree char *build = xml_text(result->build);
    g_autofree char *plain = details(result);
    g_autofree char *why = xml_text(plain);
    g_autofree char *log = xml_text(result->log ? result->log : "");
    const char *status = status_names[result->status];
    const char *element = element_for(result);
    g_string_append_printf(xml, "  <testcase classname=\"llvm-%s\" name=\"%s\" time=\"%.3f\">", build, name,
                           result->seconds);
    if (g_strcmp0(element, "skipped") == 0) {
        g_string_append_printf(xml, "<skipped message=\"%s: %s\"/>", status, why);
    } else if (element) {
        g_string_append_printf(xml, "<%s type=\"%s\" message=\"%s\">%s\n%s</%s>", element, status, why, why,
                               log, element);
    }
    g_string_append(xml, "</testcase>\n");
}

static unsigned count_elements(const GPtrArray *results, const char *element)
{
    unsigned count = 0;
    for (guint i = 0; i < results->len; i++) {
        count += g_strcmp0(element_for(results->pdata[i]), element) == 0;
    }
    return count;
}

char *replay_report_junit(const GPtrArray *results)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(
        xml, "<testsuite name=\"triage replay\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
        results->len, count_elements(results, "failure"), count_elements(results, "error"),
        count_elements(results, "skipped"));
    for (guint i = 0; i < results->len; i++) {
        append_test(xml, results->pdata[i]);
    }
    return g_string_free(g_string_append(xml, "</testsuite>\n"), FALSE);
}
