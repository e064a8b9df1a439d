#include "fuzz/engines/external.h"

#include "base/output.h"
#include "base/process.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/engines/server.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define AFL_HARNESS "lib/isel-triage/afl-harness"
#define AFL_MUTATOR "lib/isel-triage/afl-mutator.so"
#define LIBFUZZER_HARNESS "lib/isel-triage/libfuzzer-harness"

enum {
    LOG_TAIL_BYTES = 1200
};

/* The engine runs in `folder`, where "in" holds its first input. */
typedef struct {
    const char *name;
    const char *const *argv;
    GStrv environment;
    const char *folder;
} Launch;

static bool check_installed(const char *part, GError **error)
{
    g_autofree char *path = process_installed_path(part);
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           error_set(error, "%s: missing from this installation", path);
}

static void run_engine(int socket, void *context)
{
    const Launch *launch = context;
    /* Out of the terminal's reach: the parent decides when a campaign stops. */
    setsid();
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int log = chdir(launch->folder) == 0 ? open("log", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
    if (input < 0 || log < 0 || dup2(input, STDIN_FILENO) < 0 || dup2(log, STDOUT_FILENO) < 0 ||
        dup2(STDOUT_FILENO, STDERR_FILENO) < 0 || fcntl(socket, F_SETFD, 0) != 0) {
        _exit(127);
    }
    g_autofree char *number = g_strdup_printf("%d", socket);
    execve(launch->argv[0], (char *const *)launch->argv,
           g_environ_setenv(launch->environment, PROTOCOL_LANE_VARIABLE, number, TRUE));
    perror(launch->argv[0]);
    _exit(127);
}

static bool explain_end(const Launch *launch, GError **error)
{
    g_autofree char *path = g_build_filename(launch->folder, "log", NULL);
    g_autofree char *log = NULL;
    size_t size = 0;
    g_file_get_contents(path, &log, &size, NULL);
    return error_set(error, "%s stopped by itself, after printing:\n%s", launch->name,
                     log ? g_strchomp(log + size - MIN(size, LOG_TAIL_BYTES)) : "");
}

static bool work(const Instance *instance, Launch *launch, GError **error)
{
    g_autofree char *folder = g_strdup_printf("%s/%u-%u", instance->folder, lane_index(instance->lane),
                                              lane_restarts(instance->lane));
    g_autofree char *inputs = g_build_filename(folder, "in", NULL);
    g_autofree char *first = g_build_filename(inputs, "empty.ll", NULL);
    if (mkdir(folder, 0700) != 0 || mkdir(inputs, 0700) != 0) {
        return error_set(error, "%s: %s", folder, g_strerror(errno));
    }
    launch->folder = folder;
    Process engine;
    if (!output_write(first, OUTPUT_MODULE, "; empty\n", -1, error) ||
        !process_start(&engine, run_engine, launch, error)) {
        return false;
    }
    ServerEnd end = server_serve(instance, engine.socket, error);
    int status = process_stop(&engine);
    /* Somebody killed it. The pool starts a killed lane again. */
    if (end == SERVER_DESERTED && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        raise(SIGKILL);
    }
    return end == SERVER_DESERTED ? explain_end(launch, error) : end == SERVER_DONE;
}

bool external_check_afl(GError **error)
{
    g_autofree char *program = g_find_program_in_path("afl-fuzz");
    if (!program) {
        return error_set(error, "--engine afl: afl-fuzz is not on PATH; install AFL++ (apt install afl++)");
    }
    return check_installed(AFL_HARNESS, error) && check_installed(AFL_MUTATOR, error);
}

/* The user's settings are for their own fuzzing, and afl-fuzz refuses most options for a sanitizer. */
static GStrv afl_environment(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **variable = environ; *variable; variable++) {
        if (!g_str_has_prefix(*variable, "AFL_") && !strstr(*variable, "SAN_OPTIONS=")) {
            g_strv_builder_add(builder, *variable);
        }
    }
    g_autofree char *path = process_installed_path(AFL_MUTATOR);
    g_autofree char *mutator = g_strconcat("AFL_CUSTOM_MUTATOR_LIBRARY=", path, NULL);
    g_autofree char *map_size = g_strdup_printf("AFL_MAP_SIZE=%d", PROTOCOL_MAP_SIZE);
    g_strv_builder_add_many(builder, mutator, map_size, "AFL_CUSTOM_MUTATOR_ONLY=1", "AFL_DISABLE_TRIM=1",
                            "AFL_FAST_CAL=1", "AFL_NO_UI=1", "AFL_NO_COLOR=1", "AFL_SKIP_BIN_CHECK=1",
                            /* Take the machine as it is. */
                            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_SKIP_CPUFREQ=1",
                            "AFL_NO_AFFINITY=1", NULL);
    return g_strv_builder_end(builder);
}

bool external_work_afl(const Instance *instance, GError **error)
{
    g_autofree char *program = g_find_program_in_path("afl-fuzz");
    g_autofree char *harness = process_installed_path(AFL_HARNESS);
    g_autofree char *seed = g_strdup_printf("%d", g_rand_int_range(instance->random, 1, G_MAXINT32));
    g_auto(GStrv) environment = afl_environment();
    /* The lane keeps the limits of time and memory, so afl-fuzz gets a day. */
    const char *argv[] = {program, "-i", "in",       "-o", "out",   "-s",
                          seed,    "-t", "86400000", "--", harness, NULL};
    return program ? work(instance, &(Launch){"afl-fuzz", argv, environment}, error)
                   : external_check_afl(error);
}

bool external_check_libfuzzer(GError **error)
{
    return check_installed(LIBFUZZER_HARNESS, error);
}

bool external_work_libfuzzer(const Instance *instance, GError **error)
{
    g_autofree char *harness = process_installed_path(LIBFUZZER_HARNESS);
    g_autofree char *seed = g_strdup_printf("-seed=%d", g_rand_int_range(instance->random, 1, G_MAXINT32));
    g_autofree char *length = g_strdup_printf("-max_len=%d", PROTOCOL_MAX_INPUT);
    g_auto(GStrv) environment = g_get_environ();
    /* With no corpus folder it keeps its inputs in memory. The lane keeps the limits. */
    const char *argv[] = {harness,
                          seed,
                          length,
                          "-timeout=0",
                          "-verbosity=0",
                          "-rss_limit_mb=0",
                          "-seed_inputs=in/empty.ll",
                          "-detect_leaks=0",
                          "-mutate_depth=1", /* or it would go on mutating an input that has just failed */

                          "-report_slow_units=86400",
                          NULL};
    return work(instance, &(Launch){"libFuzzer", argv, environment}, error);
}
