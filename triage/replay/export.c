#include "triage/replay/export.h"

#include "base/file.h"
#include "base/output.h"
#include "base/text.h"
#include "codegen/compiler.h"
#include "triage/input/run_line.h"
#include "triage/replay/expectation.h"

#include <errno.h>

enum {
    MAX_NAME_LETTERS = 72
};

#define LIST_HEADING                                                                                         \
    "# What `triage export` has added here: finding, hash of its IR, LLVM. Delete a line to get it again.\n"

struct Export {
    const char *folder;
    const char *label;
    char *list_path;
    GString *list;
    size_t old_length;
    GHashTable *known; /* ids, hashes, and "hash label" */
    GHashTable *files; /* paths, by hash and by "hash flags" */
    ExportCounts counts;
};

/* Of the code without comments and spacing. For another back end or selector it is another case. */
static char *hash_case(const Target *target, const char *ir)
{
    g_autofree char *code = text_replace(ir, "\"[^\"]*\"(*SKIP)(*FAIL)|;.*|\\s+", "");
    g_autofree char *key =
        g_strdup_printf("%s %d %s", target_backend(target)->name, target_uses_global_isel(target), code);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_strndup(hash, 16);
}

static char *with_flags(const char *hash, const Target *target)
{
    g_autofree char *flags = target_command_line(target);
    return g_strconcat(hash, " ", flags, NULL);
}

/* A file that cannot be read is in nobody's way. */
static void note_file(Export *export, const char *path)
{
    char *id = text_capture(path, "-([0-9a-f]{12,16})\\.ll\\z");
    if (id) {
        g_hash_table_add(export->known, id);
    }
    g_autofree char *text = file_read_text(path, NULL);
    Target target = {0};
    g_auto(GStrv) commands = run_line_list(text ? text : "");
    if (commands[0] && run_line_apply(commands[0], path, &target, NULL) && target_settle(&target)) {
        char *hash = hash_case(&target, text);
        g_hash_table_insert(export->files, with_flags(hash, &target), g_strdup(path));
        g_hash_table_insert(export->files, hash, g_strdup(path));
    }
}

static void note_entry(Export *export, const char *id, const char *hash, const char *label)
{
    g_hash_table_add(export->known, g_strdup(id));
    g_hash_table_add(export->known, g_strdup(hash));
    g_hash_table_add(export->known, g_strconcat(hash, " ", label, NULL));
    g_hash_table_add(export->known, g_strjoin(" ", id, hash, label, NULL));
}

Export *export_open(const char *folder, const char *label, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        (void)error_set(error, "%s: %s", folder, g_strerror(errno));
        return NULL;
    }
    g_autofree char *list_path = g_build_filename(folder, ".exported", NULL);
    g_autofree char *list = g_file_test(list_path, G_FILE_TEST_EXISTS) ? file_read_text(list_path, error)
                                                                       : g_strdup(LIST_HEADING);
    if (!list || !output_check(list_path, OUTPUT_LIST, error)) {
        return NULL;
    }
    Export *export = g_new0(Export, 1);
    *export = (Export){folder,
                       label,
                       g_steal_pointer(&list_path),
                       g_string_new(list),
                       0,
                       text_table_new(NULL),
                       text_table_new(g_free)};
    export->old_length = g_string_append(export->list, g_str_has_suffix(list, "\n") ? "" : "\n")->len;
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*line), " ", -1);
        if (g_strv_length(words) == 3) {
            note_entry(export, words[0], words[1], words[2]);
        }
    }
    g_auto(GStrv) files = file_find_modules((char *[]){(char *)folder, NULL}, NULL);
    for (char **file = files; file && *file; file++) {
        note_file(export, *file);
    }
    return export;
}

/* nvptx-cannot-select-llvm.sin.f64-ID.ll */
static char *choose_path(const Export *export, const Case *one)
{
    g_autofree char *words = g_strconcat(one->title, " ", NULL);
    g_autofree char *lower = g_ascii_strdown(words, -1);
    g_autofree char *dashed = text_replace(lower, "[^a-z0-9._]+", "-");
    g_autofree char *start = g_strndup(dashed + strspn(dashed, "-."), MAX_NAME_LETTERS);
    g_autofree char *stem = text_replace(start, "-[^-]*\\z", "");
    g_autofree char *id = text_replace(one->id, "[^\\w]", "");
    return g_strdup_printf("%s/%s-%s.ll", export->folder, stem, id);
}

/* Writes `text` with the case's result, and counts it. An old file that has a result is left alone. */
static bool write_expecting(const char *path, const char *text, const Case *one, const char *label,
                            bool is_new, unsigned *count, GError **error)
{
    g_autoptr(GArray) expectations = expectations_read(text, path, error);
    bool is_unsure = one->is_flaky || one->target.lacks_flags;
    if (!expectations || (!is_new && (is_unsure || expectations_find(expectations, label)))) {
        return expectations != NULL;
    }
    g_autofree char *expected = expectation_of(one->kind, one->signature);
    g_autofree char *whole =
        is_unsure ? g_strdup(text) : expectations_set(expectations, text, label, expected);
    ++*count;
    return output_write(path, OUTPUT_MODULE, whole, -1, error);
}

static bool write_new(Export *export, const Case *one, const char *comment, const char *label,
                      const char *hash, GError **error)
{
    g_autofree char *path = choose_path(export, one);
    g_autofree char *line = text_replace(comment, "[\\x01-\\x1f]", " ");
    g_autofree char *ir = g_strdup_printf("; %s\n%s", line, one->ir);
    g_autofree char *text = case_file_text(
        &(Case){.target = one->target, .oracle = one->oracle, .witness = one->witness, .ir = ir});
    g_hash_table_insert(export->files, with_flags(hash, &one->target), g_strdup(path));
    return write_expecting(path, text, one, label, true, &export->counts.added, error);
}

bool export_add(Export *export, const Case *one, const char *comment, GError **error)
{
    g_autofree char *label = export->label ? g_strdup(export->label) : compiler_label_of(one->llvm);
    g_autofree char *hash = hash_case(&one->target, one->ir);
    g_autofree char *key = with_flags(hash, &one->target);
    g_autofree char *result = g_strconcat(hash, " ", label, NULL);
    const char *twin = g_hash_table_lookup(export->files, key);
    unsigned before = export->counts.added + export->counts.extended;
    bool ok = true;
    if (twin && !g_hash_table_contains(export->known, result)) {
        g_autofree char *text = NULL;
        ok = g_file_get_contents(twin, &text, NULL, error) &&
             write_expecting(twin, text, one, label, false, &export->counts.extended, error);
    } else if (!g_hash_table_contains(export->known, one->id) &&
               !g_hash_table_contains(export->known, hash) && !g_hash_table_contains(export->files, hash)) {
        ok = write_new(export, one, comment, label, hash, error);
    }
    export->counts.known += before == export->counts.added + export->counts.extended;
    g_autofree char *entry = g_strjoin(" ", one->id, hash, label, NULL);
    if (ok && !g_hash_table_contains(export->known, entry)) {
        note_entry(export, one->id, hash, label);
        g_string_append_printf(export->list, "%s\n", entry);
    }
    return ok;
}

bool export_close(Export *export, ExportCounts *counts, GError **error)
{
    bool ok = export->list->len == export->old_length ||
              output_write(export->list_path, OUTPUT_LIST, export->list->str, -1, error);
    *counts = export->counts;
    g_free(export->list_path);
    g_string_free(export->list, TRUE);
    g_hash_table_unref(export->known);
    g_hash_table_unref(export->files);
    g_free(export);
    return ok;
}
