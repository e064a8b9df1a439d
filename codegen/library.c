#include "codegen/library.h"

#include "base/text.h"

#include <glob.h>
#include <stdlib.h>

enum {
    OLDEST_MAJOR = 15,
    NEWEST_MAJOR = 99,
};

/* A match that is a library: distributions also ship linker scripts and dangling links under these names. */
static char *first_library(const char *pattern)
{
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
        return NULL;
    }
    char *path = NULL;
    for (size_t i = 0; !path && i < found.gl_pathc; i++) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(found.gl_pathv[i], FALSE, NULL);
        if (file && g_mapped_file_get_length(file) > 4 &&
            !memcmp(g_mapped_file_get_contents(file), "\177ELF", 4)) {
            path = realpath(found.gl_pathv[i], NULL);
        }
    }
    globfree(&found);
    return path;
}

/* Indexed by major version. TRIAGE_LLVM_DIRS, a list with colons, replaces the system's folders. */
static GPtrArray *installed_by_major(void)
{
    const char *chosen = g_getenv("TRIAGE_LLVM_DIRS");
    g_autofree char *folders = g_strdelimit(
        g_strdup(chosen ? chosen : "/usr/lib/*-linux-gnu*:/usr/lib64:/usr/lib:/usr/local/lib"), ":", ',');
    g_autofree char *pattern = g_strdup_printf("{%s}/libLLVM{-,.so.}[1-9][0-9]*", folders);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(paths, NEWEST_MAJOR + 1);
    glob_t found;
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
        return paths;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        g_autofree char *digits = text_capture(found.gl_pathv[i], "/libLLVM(?:-|\\.so\\.)(\\d\\d)[^/]*$");
        long major = strtol(digits, NULL, 10);
        if (major >= OLDEST_MAJOR && !paths->pdata[major]) {
            paths->pdata[major] = first_library(found.gl_pathv[i]);
        }
    }
    globfree(&found);
    return paths;
}

GStrv library_installed(void)
{
    g_autoptr(GPtrArray) paths = installed_by_major();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint major = 0; major < paths->len; major++) {
        if (paths->pdata[major]) {
            g_strv_builder_add(builder, paths->pdata[major]);
        }
    }
    return g_strv_builder_end(builder);
}

static char *find_version(const char *choice, GError **error)
{
    guint64 major = choice ? g_ascii_strtoull(choice, NULL, 10) : 0;
    if (choice && major < OLDEST_MAJOR) {
        (void)error_set(error, "--llvm %s: LLVM %d is the oldest that works", choice, OLDEST_MAJOR);
        return NULL;
    }
    g_autoptr(GPtrArray) paths = installed_by_major();
    for (guint i = paths->len; i-- > 0;) {
        if (paths->pdata[i] && (!choice || i == major)) {
            return g_strdup(paths->pdata[i]);
        }
    }
    (void)error_set(
        error,
        "%s%s is installed. Install one (on Debian: apt install libllvm%s), or name a library with "
        "--llvm PATH",
        choice ? "no LLVM " : "no LLVM of version 15 or later", choice ? choice : "", choice ? choice : "22");
    return NULL;
}

char *library_find(const char *choice, GError **error)
{
    if (!choice || text_matches(choice, "\\A\\d+\\z")) {
        return find_version(choice, error);
    }
    char *path = NULL;
    if (g_file_test(choice, G_FILE_TEST_IS_DIR)) {
        g_autofree char *folder = text_replace(choice, "[][*?{}\\\\,]", "\\\\\\0");
        g_autofree char *pattern = g_strdup_printf("%s/{,lib/}libLLVM{.so,-[0-9]}*", folder);
        path = first_library(pattern);
    } else {
        path = realpath(choice, NULL);
    }
    if (!path) {
        (void)error_set(error, "%s: no libLLVM there; --llvm takes a major version or the path of a library",
                        choice);
    }
    return path;
}
