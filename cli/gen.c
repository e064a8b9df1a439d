#include "cli/command.h"

#include "db/finding.h"
#include "generator/generator.h"

#include <stdio.h>

enum {
    MAX_SIZE = 20000
};

static gint64 seed;
static int size = 30;
static gboolean lacks_target_intrinsics;

static const GOptionEntry entries[] = {
    {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Seed the generator (default: 0)", "N"},
    {"size", 0, 0, G_OPTION_ARG_INT, &size, "Write about N operations (default: 30)", "N"},
    {"no-target-intrinsics", 0, 0, G_OPTION_ARG_NONE, &lacks_target_intrinsics, "Write only generic IR"},
    {0},
};

static ExitStatus run(Options *options, GError **error)
{
    if (size < 1 || size > MAX_SIZE) {
        return command_fail(error, "--size %d: choose from 1 to %d", size, MAX_SIZE);
    }
    g_autoptr(GArray) fuzz_targets = options_fuzz_targets(options, error);
    if (!fuzz_targets || !fuzz_targets_load_catalogues(g_array_set_size(fuzz_targets, 1), 1, error)) {
        return EXIT_ERROR;
    }
    const FuzzTarget *fuzz_target = FUZZ_TARGET(fuzz_targets, 0);
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){(guint32)seed, (guint32)(seed >> 32)}, 2);
    g_autoptr(GPtrArray) target_forms =
        lacks_target_intrinsics ? NULL : catalogue_target_forms(fuzz_target->catalogue);
    g_autoptr(Program) program =
        generator_program(&(Generator){fuzz_target->catalogue, random, NULL, target_forms}, size);
    g_autofree char *body = program_text(program);
    g_autofree char *ir =
        g_strdup_printf("target datalayout = \"%s\"\ntarget triple = \"%s\"\n\n%s",
                        catalogue_dialect(fuzz_target->catalogue)->layout, fuzz_target->target.triple, body);
    g_autofree char *text = case_file_text(&(Case){.target = fuzz_target->target, .ir = ir});
    fputs(text, stdout);
    return EXIT_DONE;
}

const Command command_gen = {"gen",
                             "",
                             0,
                             0,
                             "Print one generated module",
                             "It is for the first target given, by default nvptx64. The same seed and LLVM "
                             "give the same bytes.\n\nExample:\n  triage gen -t amdgcn --seed 7",
                             OPTIONS_COMPILER | OPTIONS_TARGET,
                             entries,
                             run};
