/* Runs the checks and prints the report. They run in a child, so that a crash or a hang costs one line. */
#include "base/process.h"
#include "values/accuracy/kernel.h"
#include "values/accuracy/measure.h"
#include "values/accuracy/refinement.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <llvm-c/ErrorHandling.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared with the child. */
typedef struct {
    guint next;
    char fatal_error[256];
    Measurement measurements[];
} Progress;

static Progress *progress;

static const char *const status_names[] = {
    [STATUS_OK] = "ok", [STATUS_SKIPPED] = "skipped", [STATUS_FAILED] = "failed"};

static char *types_of(const Check *check)
{
    const char *link = check->operand_count == 1 ? " to " : ", ";
    return g_strconcat(check->type.name, check->other.width ? link : "", check->other.name, NULL);
}

static void print_line(const Check *check, const Measurement *measurement)
{
    g_autofree char *types = types_of(check);
    printf("%-30s %-18s ", check->operation->name, types);
    if (measurement->input_count == 0) {
        printf("%s: %s\n", measurement->status == STATUS_FAILED ? "FAILED" : "skipped", measurement->detail);
    } else {
        g_autofree char *inputs =
            g_strdup_printf("%s%" PRIu64, measurement->exhaustive ? "all " : "", measurement->input_count);
        printf("%14s  ", inputs);
        if (isinf(measurement->worst_ulps)) {
            printf("wrong");
        } else if (check->approximate) {
            printf("%.3f ULP", ceil(measurement->worst_ulps * 1000) / 1000);
        } else {
            printf("exact");
        }
        if (measurement->status == STATUS_FAILED) {
            printf("  FAILED on %" PRIu64 ": %s", measurement->wrong_count, measurement->detail);
        }
        printf("\n");
    }
    fflush(stdout);
}

static json_t *to_json(const Check *check, const Measurement *measurement)
{
    bool measured = measurement->input_count && isfinite(measurement->worst_ulps);
    return json_pack("{ss s[ss*] ss sI sb sI si so ss?}", "operation", check->operation->name, "types",
                     check->type.name, check->other.width ? check->other.name : NULL, "status",
                     status_names[measurement->status], "inputs", (json_int_t)measurement->input_count,
                     "exhaustive", measurement->exhaustive, "wrong", (json_int_t)measurement->wrong_count,
                     "bound_ulps", check->approximate, "worst_ulps",
                     measured ? json_real(measurement->worst_ulps) : json_null(), "detail",
                     *measurement->detail ? measurement->detail : NULL);
}

static void finish_check(const GArray *checks, const ValuesOptions *options)
{
    if (!options->json) {
        print_line(&g_array_index(checks, Check, progress->next), &progress->measurements[progress->next]);
    }
    progress->next++;
}

static void on_fatal_error(const char *reason)
{
    g_strlcpy(progress->fatal_error, reason, sizeof progress->fatal_error);
    _exit(1);
}

static _Noreturn void work(const GArray *checks, const ValuesOptions *options)
{
    LLVMInstallFatalErrorHandler(on_fatal_error);
    while (progress->next < checks->len) {
        (options->poison ? refinement_measure : measure)(&g_array_index(checks, Check, progress->next),
                                                         options, &progress->measurements[progress->next]);
        alarm(0);
        finish_check(checks, options);
    }
    _exit(0);
}

static void record_death(int status)
{
    const char *cause = *progress->fatal_error        ? progress->fatal_error
                        : !WIFSIGNALED(status)        ? "exited"
                        : WTERMSIG(status) == SIGALRM ? "timed out"
                                                      : g_strsignal(WTERMSIG(status));
    Measurement *measurement = &progress->measurements[progress->next];
    g_autofree char *detail =
        g_strdup_printf("%s: %.*s", measurement->detail, (int)strcspn(cause, "\n"), cause);
    g_strlcpy(measurement->detail, detail, sizeof measurement->detail);
    *progress->fatal_error = '\0';
}

static bool system_failed(const char *call, GError **error)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "%s: %s", call, g_strerror(errno));
    return false;
}

static bool run_checks(const GArray *checks, const ValuesOptions *options, GError **error)
{
    while (progress->next < checks->len) {
        pid_t child = process_fork();
        if (child == 0) {
            work(checks, options);
        }
        if (child < 0) {
            return system_failed("cannot run a child", error);
        }
        int status = process_wait(child);
        if (progress->next < checks->len) {
            record_death(status);
            finish_check(checks, options);
        }
    }
    return true;
}

static bool summarize(const GArray *checks, const ValuesOptions *options)
{
    unsigned counts[G_N_ELEMENTS(status_names)] = {0};
    json_t *array = json_array();
    for (guint i = 0; i < checks->len; i++) {
        counts[progress->measurements[i].status]++;
        json_array_append_new(array, to_json(&g_array_index(checks, Check, i), &progress->measurements[i]));
    }
    if (options->json) {
        json_dumpf(array, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        printf("\n");
    } else {
        printf("\n%u ok, %u failed, %u skipped\n", counts[STATUS_OK], counts[STATUS_FAILED],
               counts[STATUS_SKIPPED]);
    }
    json_decref(array);
    return counts[STATUS_FAILED] == 0;
}

gboolean values_run(const ValuesOptions *options, GError **error)
{
    g_autoptr(GArray) checks = check_list(options->operations, options->types, error);
    if (!checks || !kernel_initialize(error)) {
        return false;
    }
    if (options->poison) {
        check_thin(checks, options->seed);
    }
    size_t size = sizeof *progress + checks->len * sizeof *progress->measurements;
    progress = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED) {
        return system_failed("cannot map memory", error);
    }
    if (!options->json) {
        printf("%-30s %-18s %14s  %s\n", "OPERATION", "TYPE", "INPUTS", "WORST ERROR");
    }
    bool holds = run_checks(checks, options, error) && summarize(checks, options);
    munmap(progress, size);
    return holds;
}
