/* afl-harness [FILE]: a fork server in persistent mode, for afl-fuzz. Run by hand, it compiles its input
 * once. */
#include "base/process.h"
#include "fuzz/engines/harness/harness.h"
#include "fuzz/engines/harness/setup.h"
#include "fuzz/engines/protocol.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

/* The protocol's descriptors, and its greeting: options follow, and among them the size of the map. */
#define CONTROL_FD 198
#define STATUS_FD 199
#define GREETING (0x80000001U | 0x40000000U | (PROTOCOL_MAP_SIZE - 1U) << 1)

enum {
    RUNS_PER_CHILD = 1000,
    CRASH_FRAMES = 6,
};

static guint8 *map;

static void mark(guint32 slot)
{
    if (map) {
        map[slot] = 1;
    }
}

/* afl-fuzz keeps a crash only if its map is new. Every child has the same addresses. */
static void on_crash(int number)
{
    void *frames[CRASH_FRAMES] = {0};
    backtrace(frames, CRASH_FRAMES);
    guint32 hash = 0;
    for (int i = 0; i < CRASH_FRAMES; i++) {
        hash = hash * 31 + (guint32)(uintptr_t)frames[i];
    }
    mark(protocol_slot(2, hash));
    raise(number);
}

static void catch_crashes(void)
{
    /* Its first call loads a library, which a signal handler must not. */
    void *frame;
    backtrace(&frame, 1);
    /* SIGTRAP is how blocks are counted. */
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_RESETHAND}, NULL);
    }
}

static FailureKind run_input(const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    GError *error = NULL;
    if (!g_file_get_contents(path, &bytes, &size, &error)) {
        setup_quit(error->message);
    }
    return harness_run((const guint8 *)bytes, size);
}

static G_NORETURN void run_child(const char *path)
{
    close(CONTROL_FD);
    close(STATUS_FD);
    for (int runs = 1; !kind_is_failure(run_input(path)); runs++) {
        if (runs == RUNS_PER_CHILD) {
            _exit(0);
        }
        raise(SIGSTOP);
    }
    /* No core is written, whatever the machine's core_pattern. */
    prctl(PR_SET_DUMPABLE, 0);
    abort();
}

static bool tell(guint32 word)
{
    return write(STATUS_FD, &word, sizeof word) == sizeof word;
}

static void serve(const char *path)
{
    pid_t child = 0;
    for (guint32 was_killed; read(CONTROL_FD, &was_killed, sizeof was_killed) == sizeof was_killed;) {
        /* It may have stopped just as afl-fuzz ran out of patience. */
        if (child && was_killed) {
            process_wait(child);
            child = 0;
        }
        if (child) {
            kill(child, SIGCONT);
        } else {
            child = process_fork();
        }
        if (child == 0) {
            run_child(path);
        }
        int status = 0;
        if (child < 0 || !tell(child) || waitpid(child, &status, WUNTRACED) < 0 || !tell(status)) {
            return;
        }
        child = WIFSTOPPED(status) ? child : 0;
    }
}

static void attach_map(const char *number)
{
    int id = (int)strtol(number, NULL, 10);
    struct shmid_ds segment;
    map = shmat(id, NULL, 0);
    if ((intptr_t)map == -1 || shmctl(id, IPC_STAT, &segment) != 0) {
        setup_quit(g_strconcat("cannot attach the map of afl-fuzz: ", g_strerror(errno), NULL));
    }
    if (segment.shm_segsz < PROTOCOL_MAP_SIZE) {
        setup_quit(g_strdup_printf("set AFL_MAP_SIZE=%d", PROTOCOL_MAP_SIZE));
    }
}

/* A campaign ends afl-fuzz with SIGKILL, and its shared memory would stay until the machine restarts. */
static void doom_segment(const char *variable)
{
    if (g_getenv(variable)) {
        shmctl((int)strtol(g_getenv(variable), NULL, 10), IPC_RMID, NULL);
    }
}

int main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        setup_quit("usage: TRIAGE_TARGET=amdgcn afl-harness [FILE]");
    }
    const char *path = argc == 2 ? argv[1] : "/dev/stdin";
    if (g_getenv("__AFL_SHM_ID")) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        attach_map(g_getenv("__AFL_SHM_ID"));
    }
    if (setup_lane() >= 0) {
        doom_segment("__AFL_SHM_ID");
        doom_segment("__AFL_SHM_FUZZ_ID");
    }
    harness_open(mark);
    if (map && tell(GREETING)) {
        catch_crashes();
        serve(path);
    } else if (run_input(path) == KIND_INVALID) {
        setup_quit("the input is not a valid module");
    }
    _exit(0);
}
