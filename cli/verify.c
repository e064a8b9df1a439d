#include "base/text.h"
#include "cli/command.h"

#include "base/process.h"
#include "codegen/target/machine.h"
#include "db/findings.h"
#include "reports/fields.h"
#include "triage/lower/run_expansions.h"
#include "triage/lower/verify.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SAMPLES = 20000
};

static gboolean checks_values;
static GPtrArray *value_arguments;

static gboolean pass_on(const char *option, const char *value, gpointer data, GError **error)
{
    (void)data, (void)error;
    value_arguments = value_arguments ? value_arguments : g_ptr_array_new();
    g_ptr_array_add(value_arguments, g_strjoin("=", option, value, NULL));
    return TRUE;
}

#define PASSED_ON(name, flags, help, value)                                                                  \
    {name, 0, flags, G_OPTION_ARG_CALLBACK, (void *)pass_on, "With --values: " help, value}

static const GOptionEntry entries[] = {
    {"values", 0, 0, G_OPTION_ARG_NONE, &checks_values,
     "Run the expansions against exact references: on this machine, or as compiled for -t"},
    PASSED_ON("ops", 0, "only these operations, such as pow,'log*'", "GLOB,..."),
    PASSED_ON("types", 0, "only these types, such as float,i128", "GLOB,..."),
    PASSED_ON("samples", 0, "random inputs per operation and type (default: 1000)", "N"),
    PASSED_ON("seed", 0, "their seed (default: 1)", "N"),
    PASSED_ON("all-floats", G_OPTION_FLAG_NO_ARG, "all 2^32 inputs where the one operand is a float", NULL),
    PASSED_ON("optimize", G_OPTION_FLAG_NO_ARG, "run opt -O2 on each expansion first", NULL),
    PASSED_ON("poison", G_OPTION_FLAG_NO_ARG, "try poison and undef operands and lanes", NULL),
    PASSED_ON("fallback", G_OPTION_FLAG_FILENAME, "check this build of libisel-fallback", "PATH"),
    {0},
};

/* The checker is a program of its own, because it loads LLVM and runs what that compiles. */
static ExitStatus check_values(Options *options, GError **error)
{
    Compiler *compiler = options_compiler(options, NULL, error);
    if (!compiler) {
        return EXIT_ERROR;
    }
    g_autofree char *program = process_installed_path("lib/isel-triage/triage-values");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, compiler_path(compiler), options->wants_json ? "--json" : NULL,
                            NULL);
    for (guint i = 0; value_arguments && i < value_arguments->len; i++) {
        g_strv_builder_add(builder, value_arguments->pdata[i]);
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    pid_t pid = process_fork();
    if (pid == 0) {
        execv(program, argv);
        _exit(127);
    }
    int status = pid > 0 ? process_wait(pid) : -1;
    if (!WIFEXITED(status) || WEXITSTATUS(status) > EXIT_ERROR) {
        return command_fail(error, "%s: %s", program,
                            pid > 0 && WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "cannot be run");
    }
    return (ExitStatus)WEXITSTATUS(status);
}

static bool read_choice(ExpansionChoice *choice, GError **error)
{
    for (guint i = 0; value_arguments && i < value_arguments->len; i++) {
        const char *argument = value_arguments->pdata[i];
        const char *value = strchrnul(argument, '=') + (strchr(argument, '=') != NULL);
        guint64 count = 0;
        if (g_str_has_prefix(argument, "--ops=")) {
            choice->operations = value;
        } else if (g_str_has_prefix(argument, "--types=")) {
            choice->types = value;
        } else if (!g_str_has_prefix(argument, "--samples=")) {
            return error_set(error, "%s works only without a target", argument);
        } else if (!g_ascii_string_to_unsigned(value, 10, 1, MOST_SAMPLES, &count, NULL)) {
            return error_set(error, "%s: with a target, choose from 1 to %d", argument, MOST_SAMPLES);
        }
        choice->inputs = count ? count : choice->inputs;
    }
    return true;
}

static ExitStatus check_values_on_targets(Options *options, GError **error)
{
    ExpansionChoice choice = {.inputs = 1000};
    g_autoptr(GArray) fuzz_targets =
        read_choice(&choice, error) ? options_fuzz_targets(options, error) : NULL;
    g_autoptr(json_t) all = json_array();
    unsigned failed = 0;
    unsigned skipped = 0;
    for (guint t = 0; fuzz_targets && t < fuzz_targets->len; t++) {
        const FuzzTarget *fuzz_target = FUZZ_TARGET(fuzz_targets, t);
        Request request = compiler_request(fuzz_target->compiler, &fuzz_target->target);
        g_autoptr(json_t) rows = run_expansions(&request, choice, error);
        if (!rows) {
            return EXIT_ERROR;
        }
        for (size_t i = 0; i < json_array_size(rows); i++) {
            json_t *row = json_array_get(rows, i);
            const char *status = json_get_text(row, "status");
            const char *detail = json_get_text(row, "detail");
            failed += g_str_equal(status, "failed");
            skipped += g_str_equal(status, "skipped");
            json_object_set_new(row, "target", target_to_json(&request.target));
            if (!options->wants_json) {
                printf("%-10s %-30s %-22s %s%s%s\n", request.target.name, json_get_text(row, "operation"),
                       json_string_value(json_array_get(json_object_get(row, "types"), 0)), status,
                       detail ? ": " : "", detail ? detail : "");
            }
        }
        json_array_extend(all, rows);
    }
    if (fuzz_targets && options->wants_json) {
        fields_print(all);
    } else if (fuzz_targets) {
        printf("\n%zu ok, %u failed, %u skipped\n", json_array_size(all) - failed - skipped, failed, skipped);
    }
    return !fuzz_targets ? EXIT_ERROR : failed ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

/* That of --llvm, else the version that the case was found on, else the newest. */
static Compiler *compiler_for(Options *options, const Case *one, GError **error)
{
    g_autofree char *major = g_strndup(one->llvm, strcspn(one->llvm, "."));
    Compiler *own = options_compiler(options, &(Target){.library = major}, NULL);
    return own ? own : options_compiler(options, NULL, error);
}

static json_t *verify_and_record(Options *options, Store *store, Case *one, CureStatus *worst, GError **error)
{
    Compiler *compiler = compiler_for(options, one, error);
    if (!compiler) {
        return NULL;
    }
    g_autoptr(GError) lack = NULL;
    g_auto(Cure) cure = machine_validate(compiler, &one->target, &lack)
                            ? verify_case(compiler, one)
                            : (Cure){CURE_SKIPPED, g_strdup(lack->message)};
    if (!compiler_is_sound(compiler, error)) {
        return NULL;
    }
    if (cure.status != CURE_SKIPPED && g_str_equal(one->llvm, compiler_version(compiler))) {
        verify_record(&cure, one);
        if (!findings_update_case(store, one, error) || !store_commit(store, error)) {
            return NULL;
        }
    }
    *worst = MAX(*worst, cure.status);
    return json_pack("{s:o, s:o, s:s, s:s, s:o, s:o}", "types", json_text(one->types), "llc_args",
                     target_arguments_json(&one->target), "llvm", compiler_version(compiler), "status",
                     cure_status_name(cure.status), "detail", json_text(cure.detail), "validation",
                     json_text(cure.validation));
}

/* Each distinct ending once; with its first types, where the cases end in more than one way. */
static void print_finding(const json_t *row)
{
    const char *status = json_get_text(row, "status");
    printf("%-12s  %s  %s\n", status, json_get_text(row, "id"), json_get_text(row, "title"));
    g_autoptr(GHashTable) printed = text_table_new(NULL);
    const json_t *cases = json_object_get(row, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *one = json_array_get(cases, i);
        const char *own = json_get_text(one, "status");
        const char *validation = json_get_text(one, "validation");
        const char *types = json_get_text(one, "types");
        if (g_hash_table_add(printed, g_strconcat(own, validation, NULL))) {
            printf("%14s%s%s%s%s%s%s%s\n", "", types ? types : "", types && *types ? ": " : "",
                   g_str_equal(own, "removed") ? "removed by " : "", json_get_text(one, "detail"),
                   validation ? " (" : "", validation ? validation : "", validation ? ")" : "");
        }
    }
    fflush(stdout);
}

static GPtrArray *load_findings(Options *options, Store *store, GError **error)
{
    if (!options->operands[0]) {
        return findings_load(store, error);
    }
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
    for (char **id = options->operands; *id; id++) {
        Finding *finding = findings_get(store, *id, error);
        if (!finding) {
            return NULL;
        }
        g_ptr_array_add(findings, finding);
    }
    return g_steal_pointer(&findings);
}

static ExitStatus check_findings(Options *options, GError **error)
{
    g_autoptr(Store) store = options_open_store(options, STORE_UPDATE, error);
    g_autoptr(GPtrArray) findings = store ? load_findings(options, store, error) : NULL;
    if (!findings) {
        return EXIT_ERROR;
    }
    g_autoptr(json_t) rows = json_array();
    unsigned counts[CURE_COUNT] = {0};
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_autoptr(json_t) cases = json_array();
        CureStatus worst = CURE_SKIPPED;
        for (guint c = 0; c < finding->cases->len; c++) {
            if (json_array_append_new(
                    cases, verify_and_record(options, store, finding->cases->pdata[c], &worst, error)) != 0) {
                return EXIT_ERROR;
            }
        }
        counts[worst]++;
        const Case *best = finding_best(finding);
        json_array_append_new(rows, json_pack("{s:s, s:o, s:o, s:s, s:O}", "id", finding->id, "title",
                                              json_text(best->title), "operation", json_text(best->operation),
                                              "status", cure_status_name(worst), "cases", cases));
        if (!options->wants_json) {
            print_finding(json_array_get(rows, i));
        }
    }
    if (options->wants_json) {
        fields_print(rows);
    } else {
        printf("%u removed, %u no-expansion, %u failed, %u skipped\n", counts[CURE_REMOVED],
               counts[CURE_NO_EXPANSION], counts[CURE_FAILED], counts[CURE_SKIPPED]);
    }
    return counts[CURE_FAILED] ? EXIT_DOES_NOT_HOLD : EXIT_DONE;
}

static ExitStatus run(Options *options, GError **error)
{
    bool has_target = options->target_names || options->overrides.triple || options->overrides.architecture;
    if (checks_values && options->executor && !has_target) {
        return command_fail(error, "--executor needs a target, such as -t aarch64");
    }
    if (checks_values) {
        return options->operands[0]
                   ? command_fail(error, "--values takes no finding; choose operations with --ops")
               : has_target ? check_values_on_targets(options, error)
                            : check_values(options, error);
    }
    if (has_target) {
        return command_fail(error, "a target needs --values; each finding has its own");
    }
    return value_arguments ? command_fail(error, "%s needs --values", (char *)value_arguments->pdata[0])
                           : check_findings(options, error);
}

const Command command_verify = {
    "verify",
    "[ID...]",
    0,
    G_MAXUINT,
    "Check that the expansions remove the stored findings, or compute the right values",
    "Lowers each case of each finding and compiles it in a fresh process; ptxas or spirv-val, if installed, "
    "must\n"
    "accept the output, and where it can be run it must be right. Exits 1 if an expansion "
    "failed.\n\nExamples:\n  triage verify\n"
    "  triage verify --values --ops 'pow,log*' --types double\n  triage verify --values -t nvptx64 --ops "
    "frem",
    OPTIONS_JSON | OPTIONS_DATABASE | OPTIONS_COMPILER | OPTIONS_TARGET | OPTIONS_STORED_FLAGS,
    entries,
    run};
