#include "cli/command.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/check_log.h"
#include "db/campaigns.h"
#include "reports/fields.h"
#include "triage/check/check.h"

#include <stdio.h>

static gboolean validates;
static char *log_path;

static const GOptionEntry entries[] = {
    {"validate", 0, 0, G_OPTION_ARG_NONE, &validates,
     "As --oracle validator: also report what ptxas or spirv-val rejects"},
    {"log", 0, 0, G_OPTION_ARG_FILENAME, (void *)&log_path, "Build a case from the error in a compiler's log",
     "FILE"},
    {0},
};

typedef struct {
    Options *options;
    GArray *targets;
    Store *store; /* NULL without --db */
    char *campaign;
    json_t *rows;
    guint modules;   /* that were checked, once for each target */
    GError *problem; /* with the last file that could not be */
} Check;

static void check_clear(Check *check)
{
    g_clear_pointer(&check->targets, g_array_unref);
    g_clear_pointer(&check->store, store_close);
    g_free(check->campaign);
    json_decref(check->rows);
    g_clear_error(&check->problem);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

/* A bad file must not hide the results of the others. The last error is left for main to print. */
static void note_problem(Check *check, GError *problem)
{
    if (check->problem) {
        fprintf(stderr, "triage: %s\n", check->problem->message);
    }
    g_clear_error(&check->problem);
    check->problem = problem;
}

static void print_diagnoses(Check *check, const Source *source, const GPtrArray *diagnoses,
                            const GPtrArray *remarks)
{
    json_t *rows = diagnostics_json(diagnoses, source->path);
    json_array_extend(check->rows, rows);
    json_decref(rows);
    if (!check->options->wants_json) {
        g_autofree char *text = diagnostics_text(diagnoses, source->path);
        fputs(text, stdout);
        fflush(stdout);
    }
    for (guint i = 0; i < remarks->len; i++) {
        fprintf(stderr, "%s: note: %s\n", source->path, (char *)remarks->pdata[i]);
    }
    const Target *target = &source->target;
    if (source->own_cpus && target->cpu && !g_str_equal(source->own_cpus, target->cpu) &&
        !source->is_cpu_borrowed) {
        fprintf(stderr,
                "%s: note: its functions name their own CPU (%s), which beats -mcpu=%s, as in llc; "
                "--override-attributes compiles them for %s\n",
                source->path, source->own_cpus, target->cpu, target->cpu);
    }
    const char *cpu = source->own_cpus ? source->own_cpus : target->cpu;
    bool has_features = target->features && target_backend(target)->level_feature;
    g_autofree char *detail = cpu ? g_strdup_printf(" (%s%s%s%s)", cpu, has_features ? " " : "",
                                                    has_features ? target->features : "",
                                                    source->is_cpu_borrowed ? ", from its attributes" : "")
                                  : g_strdup("");
    if (diagnoses->len) {
        fprintf(stderr, "%s: %u failure%s for %s%s\n", source->path, diagnoses->len,
                diagnoses->len == 1 ? "" : "s", target->name, detail);
    } else {
        fprintf(stderr, "%s: compiles for %s%s\n", source->path, target->name, detail);
    }
}

static char *spell_options(const void *options, const Compiler *compiler, const Source *source)
{
    return options_spell(options, compiler, &source->target, source->run_index);
}

static bool begin_campaign(Check *check, const Compiler *compiler, GError **error)
{
    json_t *names = json_array();
    for (guint i = 0; i < check->targets->len; i++) {
        const char *name = g_array_index(check->targets, Target, i).name;
        if (name) {
            json_array_append_new(names, json_text(name));
        }
    }
    check->campaign =
        campaigns_begin(check->store, "check", compiler_version(compiler), names, 0, 0, 1, error);
    return check->campaign != NULL;
}

/* False only for an error that would meet every file. */
static bool check_file(Check *check, const char *path, GError **error)
{
    GError *problem = NULL;
    g_autoptr(Source) source = source_open(path, &problem);
    if (!source) {
        note_problem(check, g_steal_pointer(&problem));
    }
    for (guint i = 0; source && i < check->targets->len; i += !source->run_index) {
        const Target *chosen = &g_array_index(check->targets, Target, i);
        g_autoptr(GPtrArray) compilers = options_compilers(check->options, chosen, error);
        if (!compilers || (check->store && !check->campaign &&
                           !begin_campaign(check, compilers->pdata[compilers->len - 1], error))) {
            return false;
        }
        g_autofree char *oracles = validates ? g_strjoin(",", "validator", check->options->oracles, NULL)
                                             : g_strdup(check->options->oracles);
        g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) diagnoses =
            check_module(&(CheckPlan){compilers, chosen, oracles, check->store, check->campaign,
                                      spell_options, check->options},
                         source, remarks, &problem);
        if (diagnoses) {
            check->modules++;
            print_diagnoses(check, source, diagnoses, remarks);
        } else {
            note_problem(check, g_steal_pointer(&problem));
        }
        source->run_index = source->run_index + 1 < source->run_lines ? source->run_index + 1 : 0;
    }
    return true;
}

static bool check_files(Check *check, GError **error)
{
    gint64 start_us = g_get_monotonic_time();
    g_auto(GStrv) files = file_find_modules(check->options->operands, error);
    bool ok = files && (!check->options->database ||
                        (check->store = options_open_store(check->options, STORE_CREATE, error)));
    for (char **file = files; ok && *file; file++) {
        ok = check_file(check, *file, error);
        double seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
        ok = ok && (!check->campaign ||
                    (campaigns_update(check->store, check->campaign, seconds, check->modules, error) &&
                     store_commit(check->store, error)));
    }
    return ok;
}

static ExitStatus run(Options *options, GError **error)
{
    if (log_path) {
        return check_log(options, log_path, error);
    }
    if (!options->operands[0]) {
        return command_fail(error,
                            "usage: triage check FILE... or triage check --log FILE; --help tells more");
    }
    if (options->executor && !(options->oracles && text_matches(options->oracles, "\\b(?:values|all)\\b"))) {
        return command_fail(error, "--executor needs --oracle values");
    }
    g_auto(Check) check = {options, options_file_targets(options, error), .rows = json_array()};
    if (!check.targets || !check_files(&check, error)) {
        return EXIT_ERROR;
    }
    if (options->wants_json && check.modules) {
        fields_print(check.rows);
    }
    if (check.problem) {
        g_propagate_error(error, g_steal_pointer(&check.problem));
        return EXIT_ERROR;
    }
    return json_array_size(check.rows) ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

const Command command_check = {
    "check",
    "FILE... | --log FILE",
    0,
    G_MAXUINT,
    "List every failure in your own modules",
    "A FILE is IR text, bitcode, a folder of them, or - for standard input. Findings are stored only with "
    "--db.\n"
    "With --llvm repeated, or --llvm all, it says on which versions each failure occurs.\n\n"
    "Example:\n  clang --target=nvptx64 -march=sm_80 -O2 -g -S -emit-llvm kernel.c && triage check kernel.ll",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_LLC | OPTIONS_TARGET | OPTIONS_FILES |
        OPTIONS_ORACLE,
    entries,
    run};
