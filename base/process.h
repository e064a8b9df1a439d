/* Owns fork and the stop signals. Every child dies with its parent and leaves no core file. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int socket; /* our end of a stream to the child */
} Process;

/* Forks. In the child it returns 0, or -1 on failure. */
pid_t process_fork(void);

/* Runs `body` in a child that holds no descriptor but the standard three and its end of the socket. */
bool process_start(Process *process, void (*body)(int socket, void *context), void *context, GError **error);
/* The same, but the child's descriptors are its end of the socket, as 0, and then `files`, from 1 on. */
bool process_start_with(Process *process, const int *files, int count, void (*body)(void *context),
                        void *context, GError **error);
/* From now on the child can open nothing, and its memory and the files that it writes are limited. */
bool process_restrict(const Process *process, unsigned memory_mb, size_t file_size);
gint64 process_cpu_time_ms(const Process *process);
/* Kills and reaps the child, and closes the socket. Returns the wait status. */
int process_stop(Process *process);
int process_wait(pid_t pid);

typedef struct {
    int status; /* as from waitpid */
    bool timed_out;
    GString *output; /* the caller frees both */
    GString *errors;
} ProcessResult;

void process_result_clear(ProcessResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessResult, process_result_clear)

/* Runs a program from PATH on `input`, which may be NULL, under limits of CPU time and memory (0 for none).
 */
bool process_run(char *const *argv, GBytes *input, unsigned timeout_ms, unsigned memory_mb,
                 ProcessResult *result, GError **error);

/* The whole of an open file, from its start. */
GString *process_read_capture(int fd);

/* After this, SIGINT, SIGTERM and SIGHUP only make process_interrupted() true. */
void process_catch_interrupts(void);
bool process_interrupted(void);
/* After this, a write past `ulimit -f` fails as on a full disk, instead of killing. */
void process_survive_size_limit(void);

/* The path of an installed part, given relative to the prefix: "lib/isel-triage/NAME". */
char *process_installed_path(const char *relative);
