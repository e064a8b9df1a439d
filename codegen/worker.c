#include "codegen/worker.h"

#include "base/channel.h"
#include "base/process.h"
#include "codegen/module.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_GROWTH_MB = 256, /* what recovered failures may leak before the worker is replaced */
    MAX_LOG_BYTES = 1 << 20,
    BACKTRACE_FRAMES = 16,
    HEAP_STEP_BYTES = 32 << 20,
};

/* What was printed since the last call. */
static json_t *take_log(void)
{
    if (lseek(STDERR_FILENO, 0, SEEK_END) <= 0) {
        return json_string("");
    }
    g_autoptr(GString) log = process_read_capture(STDERR_FILENO);
    if (ftruncate(STDERR_FILENO, 0) != 0) {
        _exit(1);
    }
    return json_text(log->str + (log->len > MAX_LOG_BYTES ? log->len - MAX_LOG_BYTES : 0));
}

static long resident_mb(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

/* What a failure abandons must be made up with fresh memory, which is far cheaper in large pages. */
static void ask_for_large_pages(void)
{
    static char *advised;
    char *end = sbrk(0);
    if (end != advised) {
        char *start = end - HEAP_STEP_BYTES;
        madvise(start - (uintptr_t)start % getpagesize(), HEAP_STEP_BYTES, MADV_HUGEPAGE);
        advised = end;
    }
}

static json_t *describe_ending(const GuardRecord *record)
{
    return json_pack("{s:o, s:b, s:b}", "log", take_log(), "reading", record->is_reading, "refusal",
                     record->is_refusal);
}

typedef struct {
    JobFunction function;
    Job job;
} Call;

static void call_job(void *context)
{
    Call *call = context;
    call->function(&call->job);
}

static void serve(int socket, GuardRecord *record)
{
    long start_mb = resident_mb();
    for (;;) {
        g_autoptr(GBytes) input = NULL;
        g_autoptr(json_t) request = channel_receive(socket, &input);
        if (!request) {
            return;
        }
        JobFunction function = (JobFunction)(uintptr_t)json_get_integer(request, "job");
        if (!function) {
            record->is_retiring = true;
            return;
        }
        const json_t *arguments = json_object_get(request, "target");
        Target target = target_from_json(NULL, arguments);
        Limits limits = {json_get_integer(request, "timeout_ms"), json_get_integer(request, "memory_mb"),
                         json_get_integer(request, "function_timeout_ms")};
        g_autoptr(json_t) result = json_object();
        g_autoptr(json_t) progress = json_array();
        g_autoptr(GString) output = g_string_new(NULL);
        size_t size = g_bytes_get_size(input);
        Call call = {function,
                     {arguments ? &target : NULL, json_object_get(request, "arguments"),
                      size ? g_bytes_get_data(input, NULL) : "", size, result, output, progress}};
        ask_for_large_pages();
        bool finished = guard_run(call_job, &call, limits);

        /* A heap that LLVM has damaged may give way only now, and that is still the job's failure. */
        record->is_running = true;
        g_autoptr(json_t) reply = describe_ending(record);
        json_object_set(reply, "progress", progress);
        if (finished) {
            json_object_set(reply, "result", result);
        }
        bool is_last =
            call.job.spoils_worker || resident_mb() - start_mb > MIN(MAX_GROWTH_MB, limits.memory_mb / 4);
        json_object_set_new(reply, "last", json_boolean(is_last));
        g_autoptr(GByteArray) frame = g_byte_array_new();
        channel_encode(frame, reply, output->str, output->len);
        record->is_running = false;
        if (!channel_send_encoded(socket, frame) || is_last) {
            record->is_retiring = is_last;
            return;
        }
    }
}

/* A frame's line in a backtrace, or "" if it is not in LLVM. Finding a name takes a millisecond, so they are
 * kept. */
static const char *describe_frame(void *address, const Dl_info *library)
{
    typedef char *(*Demangler)(const char *, char *, size_t *, int *);
    static GHashTable *known;
    known = known ? known : g_hash_table_new(NULL, NULL);
    Dl_info frame;
    if (g_hash_table_contains(known, address)) {
        return g_hash_table_lookup(known, address);
    }
    if (!dladdr(address, &frame) || frame.dli_fbase != library->dli_fbase) {
        g_hash_table_insert(known, address, "");
        return "";
    }
    Demangler demangle = (Demangler)dlsym(llvm.handle, "__cxa_demangle");
    g_autofree char *name = frame.dli_sname && demangle ? demangle(frame.dli_sname, NULL, NULL, NULL) : NULL;
    g_autofree char *file = g_path_get_basename(frame.dli_fname);
    char *line = g_strdup_printf("%s+0x%tx%s%s", file, (char *)address - (char *)frame.dli_fbase,
                                 name ? " " : "", name ? name : "");
    g_hash_table_insert(known, address, line);
    return line;
}

/* The helper has the dead worker's memory layout, and a sound heap to look up names with. */
static void describe_frames(const GuardRecord *record, json_t *reply)
{
    static Dl_info library;
    if (!library.dli_fbase) {
        dladdr((void *)llvm.ContextCreate, &library);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0, shown = 0; i < record->frame_count && shown < BACKTRACE_FRAMES; i++) {
        const char *line = describe_frame(record->frames[i], &library);
        if (!*line) {
            continue;
        }
        if (shown == 0 && !record->is_stack_overflow) {
            json_object_set_new(reply, "site",
                                json_integer((char *)record->frames[i] - (char *)library.dli_fbase));
        }
        g_string_append_printf(text, "#%-2d %s\n", shown++, line);
        if (strstr(line, "FPPassManager::runOnFunction")) {
            break;
        }
    }
    json_object_set_new(reply, "backtrace", json_text(text->len ? text->str : NULL));
}

static json_t *describe_death(const GuardRecord *record, int status)
{
    json_t *reply = describe_ending(record);
    int number = record->signal ? record->signal : WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    FailureKind ending = record->ending != KIND_OK ? record->ending
                         : number == SIGALRM       ? KIND_HANG
                         : number                  ? KIND_SIGNAL
                                                   : KIND_FATAL;
    g_autofree char *how = ending == KIND_HANG            ? g_strdup("did not finish within the time limit")
                           : ending == KIND_OUT_OF_MEMORY ? g_strdup("passed the memory limit")
                           : ending == KIND_FATAL
                               ? g_strdup_printf("exited with status %d", WEXITSTATUS(status))
                               : g_strdup_printf("SIG%s%s", sigabbrev_np(number),
                                                 record->is_stack_overflow ? " (stack overflow)" : "");
    json_object_set_new(reply, "ending", json_string(kind_name(ending)));
    json_object_set_new(reply, "how", json_string(how));
    json_object_set_new(reply, "last", json_true());
    describe_frames(record, reply);
    return reply;
}

static json_t *prepare(const HelperPlan *plan, GuardRecord *record)
{
    int capture = memfd_create("log", 0);
    fcntl(capture, F_SETFL, O_APPEND);
    dup2(capture, STDOUT_FILENO);
    dup2(capture, STDERR_FILENO);
    /* Each module frees what the next needs: giving it back to the kernel only costs page faults. */
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);

    g_autoptr(GError) error = NULL;
    if (!llvm_load(plan->library, &error)) {
        return json_pack("{s:o}", "error", json_text(error->message));
    }
    guard_install(record);
    llvm_set_flags(plan->flags);
    blocks_use_arena(plan->arena);
    json_t *problems = plan->measured ? module_attach_coverage(plan->measured) : json_null();
    return json_pack("{s:o, s:o}", "log", take_log(), "coverage", problems);
}

void worker_run_helper(int socket, void *plan)
{
    GuardRecord *record =
        mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (record == MAP_FAILED) {
        return;
    }
    g_autoptr(json_t) greeting = prepare(plan, record);
    bool in_step = channel_send(socket, greeting, NULL, 0) && !json_object_get(greeting, "error");
    while (in_step) {
        *record = (GuardRecord){0};
        pid_t worker = process_fork();
        if (worker == 0) {
            serve(socket, record);
            _exit(0);
        }
        int status = worker > 0 ? process_wait(worker) : 0;
        /* SIGKILL comes from outside, and says nothing about the case. */
        bool died_in_job = record->is_running && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        g_autoptr(json_t) reply = died_in_job ? describe_death(record, status) : NULL;
        in_step = reply ? channel_send(socket, reply, NULL, 0) : record->is_retiring;
    }
}
