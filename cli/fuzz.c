#include "cli/command.h"

#include "cli/aiming.h"
#include "fuzz/campaign.h"
#include "reports/fields.h"
#include "reports/listing.h"
#include "triage/judge/rank.h"

#include <stdio.h>

static char *time_text;
static gint64 runs = -1;
static gint64 seed = -1;
static char *engine_name;
static GStrv seed_paths;
static gboolean is_fixed;
static gboolean lacks_feedback;
static gboolean has_blocks;
static gboolean lacks_target_intrinsics;
static gboolean fails_on_new;

static const GOptionEntry entries[] = {
    {"time", 0, 0, G_OPTION_ARG_STRING, (void *)&time_text, "Stop after so long: 30s, 10m, 8h, 1h30m",
     "TIME"},
    {"runs", 0, 0, G_OPTION_ARG_INT64, &runs, "Stop after N generated functions", "N"},
    {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Seed the generator (default: at random)", "N"},
    {"engine", 0, 0, G_OPTION_ARG_STRING, (void *)&engine_name, "builtin (the default), afl or libfuzzer",
     "NAME"},
    {"seeds", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&seed_paths,
     "Start from the .ll and .bc files in DIR too", "DIR"},
    {"fixed", 0, 0, G_OPTION_ARG_NONE, &is_fixed, "Vary neither CPU, features, -O level nor selector"},
    {"no-feedback", 0, 0, G_OPTION_ARG_NONE, &lacks_feedback, "Measure coverage, but do not follow it"},
    {"blocks", 0, 0, G_OPTION_ARG_NONE, &has_blocks, "Count and follow the basic blocks of libLLVM too"},
    {"no-target-intrinsics", 0, 0, G_OPTION_ARG_NONE, &lacks_target_intrinsics, "Write only generic IR"},
    {"fail-on-new", 0, 0, G_OPTION_ARG_NONE, &fails_on_new,
     "Exit 1 if a bug or a gap is new, or a fixed one is back"},
    {0},
};

static void print_summary(const json_t *summary, const GPtrArray *added, const GPtrArray *of_new_causes,
                          guint total)
{
    printf("%-12s %10s %10s %8s %7s %13s%s\n", "TARGET", "RUNS", "POSITIONS", "OPCODES", "QUEUE",
           "NEW FINDINGS", has_blocks ? "   BLOCKS" : "");
    const json_t *targets = json_object_get(summary, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *row = json_array_get(targets, i);
        printf("%-12s %10" G_GINT64_FORMAT " %10d %8d %7d %13d", json_get_text(row, "target"),
               json_get_integer(row, "runs"), (int)json_get_integer(row, "positions"),
               (int)json_get_integer(row, "opcodes"), (int)json_get_integer(row, "queue"),
               (int)json_get_integer(row, "findings"));
        if (has_blocks) {
            printf(" %8d", (int)json_get_integer(row, "blocks"));
        }
        putchar('\n');
    }
    g_autofree char *table = listing_causes(of_new_causes, LISTING_SUMMARY);
    g_autofree char *totals = listing_totals(added);
    printf("\n%s%s%.0f s with seed %" G_GINT64_FORMAT
           ": %zu new causes, %u new findings%s%s%s, %u in the database.\n",
           table, *table ? "\n" : "", json_real_value(json_object_get(summary, "seconds")),
           json_get_integer(summary, "seed"), json_array_size(json_object_get(summary, "new_causes")),
           added->len, *totals ? " (" : "", totals, *totals ? ")" : "", total);
    if (total) {
        puts("`triage list` ranks the causes, and `triage show ID` prints a bug report.");
    }
}

static ExitStatus conclude(const Options *options, Store *store, json_t *summary, gint64 start_us,
                           GError **error)
{
    g_autoptr(GPtrArray) findings = rank_load(store, error);
    if (!findings) {
        return EXIT_ERROR;
    }
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    json_t *ids = json_array();
    bool is_alarming = false;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        if (finding_is_news(finding, start_us)) {
            g_ptr_array_add(added, (gpointer)finding);
            json_array_append_new(ids, json_string(finding->id));
            is_alarming |= finding_is_alarming(finding);
        }
    }
    g_autoptr(GPtrArray) of_new_causes = causes_keep_new(added, findings);
    json_object_set_new(summary, "new", ids);
    json_object_set_new(summary, "new_causes", fields_cause_ids(of_new_causes));
    if (options->wants_json) {
        fields_print(summary);
    } else {
        print_summary(summary, added, of_new_causes, findings->len);
    }
    return fails_on_new && is_alarming ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

static ExitStatus run(Options *options, GError **error)
{
    CampaignPlan plan = {campaign_find_engine(engine_name ? engine_name : "builtin"),
                         .jobs = options->jobs,
                         .seed = seed == -1 ? g_random_int() : seed,
                         .shard = options->shard,
                         .runs = runs,
                         .seed_paths = seed_paths,
                         .is_fixed = is_fixed,
                         .lacks_feedback = lacks_feedback,
                         .has_blocks = has_blocks,
                         .lacks_target_intrinsics = lacks_target_intrinsics};
    if (!plan.engine) {
        return command_fail(error, "--engine %s: choose builtin, afl or libfuzzer", engine_name);
    }
    if (runs == 0) {
        return command_fail(error, "--runs must be at least 1");
    }
    plan.runs = MAX(runs, 0);
    options->oracles = options->oracles ? options->oracles : g_strdup("all");
    g_autoptr(Aim) aim = NULL;
    g_autoptr(GArray) fuzz_targets = !time_text || options_parse_time(time_text, &plan.seconds, error)
                                         ? options_fuzz_targets(options, error)
                                         : NULL;
    g_autoptr(Store) store = fuzz_targets ? options_open_store(options, STORE_CREATE, error) : NULL;
    if (!store || !aiming_apply(fuzz_targets, options->jobs, &aim, error) ||
        !aiming_keep_targets(fuzz_targets, error)) {
        return EXIT_ERROR;
    }
    plan.fuzz_targets = fuzz_targets;
    plan.store = store;
    gint64 start_us = g_get_real_time();
    g_autoptr(json_t) summary = campaign_run(&plan, error);
    return summary ? conclude(options, store, summary, start_us, error) : EXIT_ERROR;
}

const Command command_fuzz = {
    "fuzz",
    "",
    0,
    0,
    "Run or resume a campaign",
    "Without --time or --runs it goes on until Ctrl-C. Without a target it takes every GPU target, and "
    "every\n"
    "profile of --profiles.\n\nExamples:\n  triage fuzz --time 8h -t amdgcn -t nvptx64\n  triage fuzz --time "
    "10m -t amdgcn --ops 'llvm.m??imum' --types '*half*'",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_TARGET | OPTIONS_JOBS | OPTIONS_ORACLE |
        OPTIONS_AIM,
    entries,
    run};
