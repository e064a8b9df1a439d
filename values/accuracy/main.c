/* The program behind `triage verify --values`. It loads a libLLVM, the fallback library and the checks, in
 * that order, so that one build serves every LLVM. */
#include "base/process.h"
#include "base/terminal.h"
#include "values/accuracy/values.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdbool.h>

static ValuesOptions options = {.random_count = 1000, .seed = 1};
static char *fallback_path;

static const GOptionEntry entries[] = {
    {"ops", 0, 0, G_OPTION_ARG_STRING, &options.operations, "Check only these operations, such as pow,'log*'",
     "GLOB,..."},
    {"types", 0, 0, G_OPTION_ARG_STRING, &options.types, "Check only on these types, such as float,i128",
     "GLOB,..."},
    {"samples", 0, 0, G_OPTION_ARG_INT64, &options.random_count,
     "Random inputs per operation and type (default 1000)", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT, &options.seed, "Seed of the random inputs (default 1)", "N"},
    {"all-floats", 0, 0, G_OPTION_ARG_NONE, &options.all_floats,
     "Try all 2^32 inputs of one-argument operations on float"},
    {"optimize", 0, 0, G_OPTION_ARG_NONE, &options.optimize, "Run opt -O2 on each expansion first"},
    {"poison", 0, 0, G_OPTION_ARG_NONE, &options.poison,
     "Try poison and undef operands, on one type of each operation"},
    {"fallback", 0, 0, G_OPTION_ARG_FILENAME, &fallback_path, "Check this build of libisel-fallback", "PATH"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print an array of objects"},
    {0},
};

/* Returns SYMBOL, which shows that the library is the right one. */
static void *load(const char *path, const char *what, const char *symbol, GError **error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    void *address = library ? dlsym(library, symbol) : NULL;
    if (!address) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot load %s: %s", what, dlerror());
    }
    return address;
}

static gboolean run(int argc, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new("LIBLLVM");
    g_option_context_set_summary(context,
                                 "Runs the fallback expansions on this machine against exact references.");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error)) {
        return false;
    }
    if (argc != 2 || options.random_count < 0) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                            argc != 2 ? "give the path of one libLLVM" : "--samples cannot be negative");
        return false;
    }
    if (!load(argv[1], "libLLVM", "LLVMContextCreate", error) ||
        (fallback_path && !load(fallback_path, "the fallback library", "isel_fallback_expand", error))) {
        return false;
    }
    g_autofree char *path = process_installed_path("isel-triage/triage-values.so");
    __typeof__(values_run) *entry = load(path, "the checks", "values_run", error);
    return entry && entry(&options, error);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    terminal_guard_streams();
    g_autoptr(GError) error = NULL;
    gboolean holds = run(argc, argv, &error);
    if (error) {
        g_printerr("triage: %s\n", error->message);
        return 2;
    }
    return holds ? 0 : 1;
}
