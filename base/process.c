#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupted;
static bool catching;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* LLVM allocates through ASan too. With the default quarantine and stack depth, compiling and forking crawl.
 */
const char *__asan_default_options(void)
{
    return "quarantine_size_mb=8:malloc_context_size=4:allocator_release_to_os_interval_ms=-1:"
           "new_delete_type_mismatch=0"; /* pipeline.c cannot know the size of what it allocates for LLVM */
}
#endif

pid_t process_fork(void)
{
    pid_t parent = getpid();
    fflush(NULL);
    pid_t pid = fork();
    if (pid != 0) {
        return pid;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(1);
    }
    /* A limit of one byte, unlike zero, also stops a core_pattern that pipes to a collector. */
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    /* A terminal signals the whole group; the parent decides when its children stop. */
    for (size_t i = 0; catching && i < G_N_ELEMENTS(stop_signals); i++) {
        signal(stop_signals[i], SIG_IGN);
    }
    return 0;
}

/* As process_fork(). Parent and child each have their own end of the socket in `process`. */
static pid_t fork_connected(Process *process, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        (void)error_set(error, "cannot make a socket pair: %s", g_strerror(errno));
        return -1;
    }
    pid_t pid = process_fork();
    int cause = errno;
    close(ends[pid != 0]);
    if (pid < 0) {
        close(ends[0]);
        (void)error_set(error, "cannot fork: %s", g_strerror(cause));
        return -1;
    }
    *process = (Process){pid, ends[pid == 0]};
    return pid;
}

bool process_start(Process *process, void (*body)(int socket, void *context), void *context, GError **error)
{
    Process started;
    pid_t pid = fork_connected(&started, error);
    if (pid == 0) {
        close_range(3, started.socket - 1, 0);
        close_range(started.socket + 1, ~0U, 0);
        body(started.socket, context);
        _exit(0);
    }
    if (pid > 0) {
        *process = started;
    }
    return pid > 0;
}

bool process_start_with(Process *process, const int *files, int count, void (*body)(void *context),
                        void *context, GError **error)
{
    pid_t pid = fork_connected(process, error);
    if (pid == 0) {
        /* Any of them may lie where another must go. */
        int *copies = g_newa(int, count + 1);
        for (int i = 0; i <= count; i++) {
            copies[i] = fcntl(i ? files[i - 1] : process->socket, F_DUPFD, count + 1);
        }
        for (int i = 0; i <= count; i++) {
            if (copies[i] < 0 || dup2(copies[i], i) < 0) {
                _exit(127);
            }
        }
        close_range(count + 1, ~0U, 0);
        body(context);
        _exit(127);
    }
    return pid > 0;
}

static bool lower_limit(pid_t pid, int resource, rlim_t most)
{
    struct rlimit limit;
    if (prlimit(pid, resource, NULL, &limit) != 0) {
        return false;
    }
    most = MIN(most, limit.rlim_cur);
    return prlimit(pid, resource, &(struct rlimit){most, most}, NULL) == 0;
}

bool process_restrict(const Process *process, unsigned memory_mb, size_t file_size)
{
    rlim_t memory = (rlim_t)memory_mb << 20;
    return lower_limit(process->pid, RLIMIT_NOFILE, 0) &&
           lower_limit(process->pid, RLIMIT_FSIZE, file_size) &&
           lower_limit(process->pid, RLIMIT_DATA, memory) && lower_limit(process->pid, RLIMIT_STACK, memory);
}

gint64 process_cpu_time_ms(const Process *process)
{
    clockid_t clock = 0;
    struct timespec spent = {0};
    if (clock_getcpuclockid(process->pid, &clock) == 0) {
        clock_gettime(clock, &spent);
    }
    return spent.tv_sec * 1000 + spent.tv_nsec / 1000000;
}

int process_wait(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

int process_stop(Process *process)
{
    g_assert(process->pid > 0);
    kill(process->pid, SIGKILL);
    close(process->socket);
    int status = process_wait(process->pid);
    *process = (Process){0, -1};
    return status;
}

GString *process_read_capture(int fd)
{
    GString *text = g_string_new(NULL);
    char buffer[16384];
    for (ssize_t got; (got = pread(fd, buffer, sizeof buffer, (off_t)text->len)) > 0;) {
        g_string_append_len(text, buffer, got);
    }
    return text;
}

void process_result_clear(ProcessResult *result)
{
    if (result->output) {
        g_string_free(result->output, TRUE);
        g_string_free(result->errors, TRUE);
    }
    *result = (ProcessResult){0};
}

static void limit_self(unsigned timeout_ms, unsigned memory_mb)
{
    /* Timers outlive exec, and both signals kill by default. The alarm catches a program that sleeps. */
    struct itimerval cpu = {.it_value = {timeout_ms / 1000, (long)(timeout_ms % 1000) * 1000}};
    setitimer(ITIMER_PROF, &cpu, NULL);
    alarm(timeout_ms ? 30 + timeout_ms / 50 : 0);
    if (timeout_ms) {
        /* Unlike a timer, this also reaches the children of a wrapper script. */
        rlim_t seconds = timeout_ms / 1000 + 2;
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 2});
    }
    if (memory_mb) {
        rlim_t bytes = (rlim_t)memory_mb << 20;
        setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
    }
}

bool process_run(char *const *argv, GBytes *input, unsigned timeout_ms, unsigned memory_mb,
                 ProcessResult *result, GError **error)
{
    g_autofree char *program = g_find_program_in_path(argv[0]);
    if (!program) {
        return error_set(error, "%s: %s", argv[0],
                         strchr(argv[0], '/') && g_file_test(argv[0], G_FILE_TEST_EXISTS)
                             ? "not an executable file"
                             : "no such program");
    }
    int streams[3];
    for (int i = 0; i < 3; i++) {
        streams[i] = memfd_create("stream", MFD_CLOEXEC);
    }
    ssize_t size = input ? (ssize_t)g_bytes_get_size(input) : 0;
    pid_t pid =
        pwrite(streams[0], size ? g_bytes_get_data(input, NULL) : "", size, 0) == size ? process_fork() : -1;
    if (pid == 0) {
        for (int i = 0; i < 3; i++) {
            dup2(streams[i], i);
        }
        limit_self(timeout_ms, memory_mb);
        execv(program, argv);
        _exit(127);
    }
    int cause = errno;
    if (pid > 0) {
        int status = process_wait(pid);
        bool timed_out = WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM);
        *result = (ProcessResult){status, timed_out};
        result->output = process_read_capture(streams[1]);
        result->errors = process_read_capture(streams[2]);
    }
    for (int i = 0; i < 3; i++) {
        close(streams[i]);
    }
    return pid > 0 || error_set(error, "cannot run %s: %s", argv[0], g_strerror(cause));
}

static void on_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

void process_catch_interrupts(void)
{
    catching = true;
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        struct sigaction before;
        sigaction(stop_signals[i], NULL, &before);
        /* nohup ignores SIGHUP on purpose. */
        if (stop_signals[i] != SIGHUP || before.sa_handler != SIG_IGN) {
            sigaction(stop_signals[i], &(struct sigaction){.sa_handler = on_interrupt}, NULL);
        }
    }
}

bool process_interrupted(void)
{
    return interrupted;
}

void process_survive_size_limit(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

char *process_installed_path(const char *relative)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *path = g_build_filename(program, "..", "..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}
