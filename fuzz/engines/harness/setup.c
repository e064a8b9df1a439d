#include "fuzz/engines/harness/setup.h"

#include "base/output.h"
#include "codegen/target/machine.h"
#include "codegen/target/profile.h"
#include "fuzz/engines/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int setup_lane(void)
{
    const char *number = g_getenv(PROTOCOL_LANE_VARIABLE);
    return number ? (int)strtol(number, NULL, 10) : -1;
}

/* A built-in profile's name, llc's flags, or the one and then the others. */
static bool read_target(Compiler *compiler, Target *target, GError **error)
{
    const char *text = g_getenv("TRIAGE_TARGET");
    g_auto(GStrv) words = NULL;
    if (!text || !g_shell_parse_argv(text, NULL, &words, NULL)) {
        return error_set(error, "set it to a profile such as amdgcn, or to llc's flags");
    }
    bool is_named = words[0][0] != '-';
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(Target));
    if (is_named && !profile_select_builtin(compiler, words[0], named, error)) {
        return false;
    }
    if (is_named && named->len != 1) {
        return error_set(error, "%s is not one target", words[0]);
    }
    *target = is_named ? g_array_index(named, Target, 0) : (Target){0};
    return target_apply_arguments(target, words + is_named, error) &&
           (target_settle(target) || error_set(error, "give a profile or -mtriple")) &&
           machine_validate(compiler, target, error);
}

Compiler *setup_compiler(Target *target, GError **error)
{
    g_autoptr(Compiler) compiler = compiler_open(g_getenv("TRIAGE_LLVM"), error);
    if (!compiler || !read_target(compiler, target, error)) {
        g_prefix_error(error, "%s: ", compiler ? "TRIAGE_TARGET" : "TRIAGE_LLVM");
        return NULL;
    }
    return g_steal_pointer(&compiler);
}

Catalogue *setup_catalogue(GError **error)
{
    const char *path = g_getenv("TRIAGE_CATALOGUE");
    if (path && g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(json_t) json = json_load_file(path, 0, NULL);
        if (!json_get_text(json, "triple") || !json_get_text(json, "layout")) {
            (void)error_set(error, "%s: not a catalogue", path);
            return NULL;
        }
        return catalogue_from_json(json);
    }
    Target target;
    g_autoptr(Compiler) compiler = setup_compiler(&target, error);
    g_autoptr(Catalogue) catalogue = compiler ? catalogue_load(compiler, &target, error) : NULL;
    g_autofree char *text = catalogue && path ? json_dumps(catalogue_json(catalogue), JSON_COMPACT) : NULL;
    return !text || output_write(path, OUTPUT_JSON, text, -1, error) ? g_steal_pointer(&catalogue) : NULL;
}

void setup_quit(const char *why)
{
    fprintf(stderr, "isel-triage: %s\n", why);
    _exit(2);
}
