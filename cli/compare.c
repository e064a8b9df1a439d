#include "cli/command.h"

#include "base/output.h"
#include "cli/aiming.h"
#include "codegen/target/machine.h"
#include "fuzz/two_builds.h"
#include "reports/differences.h"
#include "reports/fields.h"

#include <glib/gstdio.h>
#include <stdio.h>

static char *time_text;
static gint64 runs = -1;
static gint64 seed = -1;
static GStrv corpus_paths;
static char *output_folder;
static gboolean is_fixed;

static const GOptionEntry entries[] = {
    {"time", 0, 0, G_OPTION_ARG_STRING, (void *)&time_text, "Search for so long (default: 5m)", "TIME"},
    {"runs", 0, 0, G_OPTION_ARG_INT64, &runs, "Or stop after N functions", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Seed the generator (default: at random)", "N"},
    {"corpus", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&corpus_paths, "Start with the cases in DIR",
     "DIR"},
    {"fixed", 0, 0, G_OPTION_ARG_NONE, &is_fixed, "Vary neither CPU, features, -O level nor selector"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output_folder,
     "Write each regression's case to DIR/ID.ll", "DIR"},
    {0},
};

/* A profile's default CPU and features must be ones that both builds know. */
static bool suit_both(FuzzTarget *fuzz_target, Compiler *before, GError **error)
{
    if (machine_exists(before, &fuzz_target->target) &&
        !machine_validate(before, &fuzz_target->target, NULL)) {
        machine_choose_defaults(before, &fuzz_target->target);
    }
    return machine_validate(before, &fuzz_target->target, error) &&
           machine_validate(fuzz_target->compiler, &fuzz_target->target, error);
}

/* Those of the second build, and then the same of the first. */
static GArray *choose_targets(Options *options, GError **error)
{
    Compiler *before = options_open_library(options, options->operands[0], error);
    options->llvm_choices = g_strdupv(options->operands + 1);
    options->oracles = options->oracles ? options->oracles : g_strdup("all");
    g_autoptr(GArray) fuzz_targets = before ? options_fuzz_targets(options, error) : NULL;
    for (guint i = fuzz_targets ? fuzz_targets->len : 0; i-- > 0;) {
        g_autoptr(GError) problem = NULL;
        FUZZ_TARGET(fuzz_targets, i)->contrast = before;
        if (suit_both(FUZZ_TARGET(fuzz_targets, i), before, &problem)) {
            continue;
        }
        if (fuzz_targets->len == 1) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
        fprintf(stderr, "%s: note: not compared: %s\n", FUZZ_TARGET(fuzz_targets, i)->target.name,
                problem->message);
        g_array_remove_index(fuzz_targets, i);
    }
    for (guint i = 0, count = fuzz_targets ? fuzz_targets->len : 0; i < count; i++) {
        FuzzTarget mirror = *FUZZ_TARGET(fuzz_targets, i);
        mirror.contrast = mirror.compiler;
        mirror.compiler = before;
        mirror.seeks_fixes = true;
        g_array_append_val(fuzz_targets, mirror);
    }
    return g_steal_pointer(&fuzz_targets);
}

static bool write_cases(const GPtrArray *regressions, GError **error)
{
    for (guint i = 0; i < regressions->len; i++) {
        const Case *one = ((const Difference *)regressions->pdata[i])->lead;
        g_autofree char *path = g_strdup_printf("%s/%s.ll", output_folder, one->id);
        g_autofree char *text = case_file_text(one);
        if (!output_write(path, OUTPUT_MODULE, text, -1, error)) {
            return false;
        }
    }
    return true;
}

static ExitStatus conclude(const Options *options, const BuildComparison *comparison, GError **error)
{
    if (options->wants_json) {
        g_autoptr(json_t) json = differences_json(comparison);
        fields_print(json);
    } else {
        g_autofree char *text = differences_text(comparison);
        fputs(text, stdout);
    }
    if (output_folder && !write_cases(comparison->regressions, error)) {
        return EXIT_ERROR;
    }
    return comparison->regressions->len ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

static ExitStatus run(Options *options, GError **error)
{
    CampaignPlan plan = {.jobs = options->jobs,
                         .seed = seed == -1 ? g_random_int() : seed,
                         .shard = options->shard,
                         .runs = MAX(runs, 0),
                         .is_fixed = is_fixed,
                         .has_blocks = true,
                         .corpus_paths = corpus_paths};
    if (options->llvm_choices) {
        return command_fail(error, "--llvm has no use here: the two builds are the arguments");
    }
    if (runs == 0) {
        return command_fail(error, "--runs must be at least 1");
    }
    if (output_folder && g_mkdir_with_parents(output_folder, 0777) != 0) {
        return command_fail(error, "%s: %s", output_folder, g_strerror(errno));
    }
    if ((time_text || runs < 0) && !options_parse_time(time_text ? time_text : "5m", &plan.seconds, error)) {
        return EXIT_ERROR;
    }
    bool has_database = options->database || g_file_test("triage.db", G_FILE_TEST_EXISTS);
    g_autoptr(Store) saved = plan.saved =
        has_database ? options_open_store(options, STORE_READ, error) : NULL;
    g_autoptr(Aim) aim = NULL;
    g_autoptr(GArray) fuzz_targets = plan.fuzz_targets =
        saved || !has_database ? choose_targets(options, error) : NULL;
    if (!fuzz_targets || !aiming_apply(fuzz_targets, options->jobs, &aim, error) ||
        !aiming_keep_targets(fuzz_targets, error)) {
        return EXIT_ERROR;
    }
    g_autoptr(BuildComparison) comparison = two_builds_compare(plan, error);
    return comparison ? conclude(options, comparison, error) : EXIT_ERROR;
}

const Command command_compare = {
    "compare",
    "BEFORE AFTER",
    2,
    2,
    "Search for what one build of LLVM breaks or fixes in another",
    "Each build is a major version or a libLLVM. It starts from the database's queue and findings, which it "
    "only\n"
    "reads, and asks every oracle. Exit 1 for a regression.\n\nExample:\n"
    "  triage compare main/libLLVM.so patched/libLLVM.so -t amdgcn --corpus corpus",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_TARGET | OPTIONS_JOBS | OPTIONS_ORACLE |
        OPTIONS_AIM,
    entries,
    run};
