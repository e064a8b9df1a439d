#include "values/native/child.h"

#include "base/process.h"
#include "values/native/driver.h"
#include "values/native/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CALL_TIMEOUT_MS = 250,    /* of CPU time */
    SLEEP_TIMEOUT_MS = 20000, /* by the clock, for a call that waits, and for starting */
    WATCH_INTERVAL_MS = 50,
    MEMORY_MB = 1024,
    ERRORS_LIMIT = 1 << 16,
};

typedef struct {
    const Runner *runner;
    const Elf *elf;
    GPtrArray *routines;
    GByteArray *calls;
    int files[DRIVER_FILE_COUNT];
    guint next;   /* the first routine that has not been run */
    gsize offset; /* of its first call */
} Batch;

typedef struct {
    bool has_started;
    const char *reason; /* if we ended it */
    int status;
} Ending;

/* When the results last grew. */
typedef struct {
    off_t size;
    gint64 cpu_ms;
    gint64 clock_ms;
    gint64 checked_ms;
} Progress;

static gsize record_size(const Routine *routine)
{
    return CALL_SIZE + (gsize)routine->block_size;
}

static void add_calls(Batch *batch, Routine *routine, guint address)
{
    for (guint i = 0; i < routine->block_count; i++) {
        const guint fields[CALL_FIELD_COUNT] = {[CALL_ADDRESS] = address,
                                                [CALL_BLOCK_SIZE] = routine->block_size,
                                                [CALL_SECOND] = routine->second,
                                                [CALL_SERIAL] = batch->calls->len};
        guint8 call[CALL_SIZE];
        for (gsize field = 0; field < CALL_FIELD_COUNT; field++) {
            elf_encode(batch->elf, call + 4 * field, 4, fields[field]);
        }
        g_byte_array_append(batch->calls, call, sizeof call);
        g_byte_array_append(batch->calls, routine->blocks + (gsize)i * routine->block_size,
                            routine->block_size);
    }
    g_ptr_array_add(batch->routines, routine);
}

static void plan(Batch *batch, const Image *image, const GPtrArray *routines)
{
    g_autoptr(GHashTable) functions = image_functions(image);
    for (guint i = 0; i < routines->len; i++) {
        Routine *routine = routines->pdata[i];
        guint address = GPOINTER_TO_UINT(g_hash_table_lookup(functions, routine->name));
        routine->finished = 0;
        routine->reason = !address                                   ? "is not in the object"
                          : routine->block_size > DRIVER_BLOCK_LIMIT ? "needs too much memory"
                                                                     : NULL;
        routine->end = routine->reason ? RUN_SKIPPED : RUN_FINISHED;
        if (!routine->reason) {
            add_calls(batch, routine, address);
        }
    }
}

static int make_sealed_file(const void *data, gsize size)
{
    int file = memfd_create("triage", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file >= 0 && (pwrite(file, data, size, 0) != (ssize_t)size ||
                      fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0)) {
        close(file);
        return -1;
    }
    return file;
}

static bool is_stuck(const Batch *batch, const Process *process, bool has_started, Progress *progress)
{
    gint64 now_ms = g_get_monotonic_time() / 1000;
    if (now_ms - progress->checked_ms < WATCH_INTERVAL_MS) {
        return false;
    }
    struct stat results = {0};
    fstat(batch->files[DRIVER_RESULTS], &results);
    gint64 cpu_ms = process_cpu_time_ms(process);
    if (results.st_size != progress->size) {
        *progress = (Progress){results.st_size, cpu_ms, now_ms};
    }
    progress->checked_ms = now_ms;
    return (has_started && cpu_ms - progress->cpu_ms > CALL_TIMEOUT_MS) ||
           now_ms - progress->clock_ms > SLEEP_TIMEOUT_MS;
}

/* Answers the child until it ends, or must be ended. */
static void attend(const Batch *batch, const Process *process, Ending *ending)
{
    Progress progress = {.size = -1};
    while (!ending->reason) {
        if (is_stuck(batch, process, ending->has_started, &progress)) {
            ending->reason = "does not end";
        } else if (poll(&(struct pollfd){process->socket, POLLIN}, 1, WATCH_INTERVAL_MS) > 0) {
            guint8 mailbox[MAILBOX_SIZE] = {0};
            ssize_t size = recv(process->socket, mailbox, sizeof mailbox, MSG_DONTWAIT);
            if (size <= 0) {
                return;
            }
            Elf view = {mailbox, sizeof mailbox, .is_big_endian = batch->elf->is_big_endian};
            guint question = elf_read(&view, MAILBOX_QUESTION, 4);
            if (size != MAILBOX_SIZE || ending->has_started == (question == QUESTION_MAY_I_START)) {
                ending->reason = "makes a system call";
            } else if (ending->has_started) {
                ending->reason = batch->runner->answer(batch->runner->context, question, mailbox);
            } else {
                ending->has_started = process_restrict(process, MEMORY_MB, batch->calls->len + ERRORS_LIMIT);
                ending->reason = ending->has_started ? NULL : "its resources cannot be limited";
                progress = (Progress){.size = -1};
            }
            if (!ending->reason) {
                send(process->socket, mailbox, sizeof mailbox, MSG_NOSIGNAL | MSG_DONTWAIT);
            }
        }
    }
}

static void blame(const Batch *batch, const Ending *ending, Routine *routine)
{
    static const struct {
        int signal;
        bool is_wrong; /* on real hardware */
        const char *reason;
    } signals[] = {
        {SIGSEGV, true, "segmentation fault"},
        {SIGBUS, true, "bus error"},
        {SIGFPE, true, "arithmetic exception"},
        {SIGILL, false, "illegal instruction; a newer CPU or qemu may have it"},
        {SIGTRAP, false, "trap instruction"},
        {SIGSYS, false, "makes a system call"},
    };
    routine->end = RUN_SKIPPED;
    routine->reason = ending->reason ? ending->reason : "ends the program";
    for (size_t i = 0; !ending->reason && i < G_N_ELEMENTS(signals); i++) {
        if (WIFSIGNALED(ending->status) && WTERMSIG(ending->status) == signals[i].signal) {
            routine->end = signals[i].is_wrong && !batch->runner->emulator ? RUN_TRAPPED : RUN_SKIPPED;
            routine->reason = signals[i].reason;
        }
    }
}

/* Takes the blocks that came back, up to and including those of the routine that failed. */
static void collect(Batch *batch, const Ending *ending)
{
    g_autoptr(GString) results = process_read_capture(batch->files[DRIVER_RESULTS]);
    gsize taken = 0;
    while (batch->next < batch->routines->len) {
        Routine *routine = batch->routines->pdata[batch->next++];
        const guint8 *call = batch->calls->data + batch->offset;
        gsize size = routine->block_size;
        batch->offset += routine->block_count * record_size(routine);
        for (; routine->finished < routine->block_count; routine->finished++) {
            if (taken + record_size(routine) > results->len ||
                memcmp(results->str + taken + size, call, CALL_SIZE) != 0) {
                blame(batch, taken == results->len ? ending : &(Ending){.reason = "upsets the driver"},
                      routine);
                return;
            }
            memcpy(routine->blocks + routine->finished * size, results->str + taken, size);
            taken += record_size(routine);
            call += record_size(routine);
        }
    }
}

static void execute(void *emulator)
{
    sandbox_execute(emulator);
}

static bool explain(const Batch *batch, const Ending *ending, GError **error)
{
    g_autoptr(GString) errors = process_read_capture(batch->files[DRIVER_ERRORS]);
    const char *cause = errors->len                   ? errors->str
                        : ending->reason              ? ending->reason
                        : WIFSIGNALED(ending->status) ? g_strsignal(WTERMSIG(ending->status))
                                                      : "it ends at once";
    return error_set(error, "a program does not start: %.*s", (int)strcspn(cause, "\n"), cause);
}

static bool run_once(Batch *batch, GError **error)
{
    for (int file = DRIVER_OUTPUT; file <= DRIVER_RESULTS; file++) {
        if (ftruncate(batch->files[file], 0) != 0 || lseek(batch->files[file], 0, SEEK_SET) != 0) {
            return error_set(error, "cannot empty a file in memory: %s", g_strerror(errno));
        }
    }
    lseek(batch->files[DRIVER_CALLS], (off_t)batch->offset, SEEK_SET);
    Process process;
    if (!process_start_with(&process, batch->files + 1, DRIVER_FILE_COUNT - 1, execute,
                            batch->runner->emulator, error)) {
        return false;
    }
    Ending ending = {0};
    attend(batch, &process, &ending);
    ending.status = process_stop(&process);
    if (!ending.has_started) {
        return explain(batch, &ending, error);
    }
    collect(batch, &ending);
    return true;
}

bool child_run(const Runner *runner, const Image *image, const GPtrArray *routines, GError **error)
{
    g_autoptr(GPtrArray) planned = g_ptr_array_new();
    g_autoptr(GByteArray) calls = g_byte_array_new();
    Batch batch = {runner, &image->elf, planned, calls};
    plan(&batch, image, routines);
    if (!calls->len) {
        return true;
    }
    for (int file = DRIVER_OUTPUT; file <= DRIVER_RESULTS; file++) {
        batch.files[file] = memfd_create("triage", MFD_CLOEXEC);
    }
    batch.files[DRIVER_CALLS] = make_sealed_file(calls->data, calls->len);
    batch.files[DRIVER_IMAGE] = make_sealed_file(image->bytes->str, image->bytes->len);
    bool is_well = true;
    for (int file = DRIVER_OUTPUT; is_well && file < DRIVER_FILE_COUNT; file++) {
        is_well =
            batch.files[file] >= 0 || error_set(error, "cannot make a file in memory: %s", g_strerror(errno));
    }
    while (is_well && batch.next < planned->len) {
        is_well = run_once(&batch, error);
    }
    for (int file = DRIVER_OUTPUT; file < DRIVER_FILE_COUNT; file++) {
        if (batch.files[file] >= 0) {
            close(batch.files[file]);
        }
    }
    return is_well;
}
