#include "codegen/guard.h"

#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    TICK_MS = 10,
    SIGNAL_STACK_BYTES = 256 * 1024,
    HANDLER_FRAMES = 3, /* record_frames(), the handler and the kernel's trampoline */
};

/* llvm::PrettyStackTraceEntry, and the two fields that the pass manager's kind of entry adds. */
typedef struct StackEntry {
    const struct {
        void *destructors[2];
        void (*print)(const struct StackEntry *entry, void *stream);
    } *methods;
    const struct StackEntry *outer;
    const void *pass;
    const void *value;
} StackEntry;

static GuardRecord *record;
static sigjmp_buf *way_out;
static void (*end_process)(const char *reason);
static bool is_attempt;
static sigjmp_buf past_unwinding;
static volatile sig_atomic_t is_unwinding;
static void (*remark_listener)(LLVMDiagnosticInfoRef remark, void *context);
static void *remark_context;
static Limits limits_in_force;
static volatile sig_atomic_t ticks;
static volatile sig_atomic_t function_timeout_ms; /* 0 for none */

static void print(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0) {
        _exit(1);
    }
}

static void print_stack(const StackEntry *entry)
{
    if (entry) {
        print_stack(entry->outer);
        entry->methods->print(entry, llvm.error_stream());
    }
}

static void print_stack_dump(void)
{
    print("\nStack dump:\n");
    print_stack(llvm.save_stack());
}

static G_NORETURN void fail(const char *label, const char *reason, bool is_refusal)
{
    if (!is_attempt) {
        print("\n");
        print(label);
        print(reason);
        print_stack_dump();
        record->is_refusal = is_refusal;
    }
    if (!way_out && end_process) {
        end_process(reason);
    }
    if (!way_out) {
        _exit(1);
    }
    siglongjmp(*way_out, 1);
}

static void on_fatal_error(void *context, const char *reason, bool is_crash)
{
    (void)context;
    fail("LLVM ERROR: ", reason, !is_crash);
}

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *context)
{
    (void)context;
    if (llvm.GetDiagInfoSeverity(info) == LLVMDSError) {
        fail("error: ", llvm.GetDiagInfoDescription(info), true);
    }
    if (remark_listener && llvm.GetDiagInfoSeverity(info) == LLVMDSRemark) {
        remark_listener(info, remark_context);
    }
}

/* Printing may fault in a damaged process, so the record is complete by now. */
static G_NORETURN void die(FailureKind ending)
{
    if (record->ending == KIND_OK) {
        record->ending = ending;
        alarm(5);
        print_stack_dump();
    }
    _exit(1);
}

/* After a call through a bad pointer there is no code to unwind from, so the caller takes the blame. */
static void return_from_wild_call(const siginfo_t *info, ucontext_t *context)
{
#ifdef __x86_64__
    greg_t *registers = context->uc_mcontext.gregs;
    if (info->si_signo == SIGSEGV && (greg_t)info->si_addr == registers[REG_RIP]) {
        registers[REG_RIP] = *(const greg_t *)registers[REG_RSP];
        registers[REG_RSP] += sizeof(greg_t);
    }
#else
    (void)info, (void)context;
#endif
}

/* Unwinding a damaged stack may fault too, and then the frames so far must do. */
G_NO_INLINE static void record_frames(const siginfo_t *info, ucontext_t *context)
{
    static void *frames[HANDLER_FRAMES + GUARD_FRAMES];
    if (!sigsetjmp(past_unwinding, 0)) {
        is_unwinding = true;
        return_from_wild_call(info, context);
        backtrace(frames, G_N_ELEMENTS(frames));
    }
    is_unwinding = false;
    while (record->frame_count < GUARD_FRAMES && frames[HANDLER_FRAMES + record->frame_count]) {
        record->frames[record->frame_count] = frames[HANDLER_FRAMES + record->frame_count];
        record->frame_count++;
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (is_unwinding) {
        siglongjmp(past_unwinding, 1);
    }
    if (is_attempt) {
        siglongjmp(*way_out, 1);
    }
    if (record->signal || record->ending != KIND_OK) {
        record->ending = record->ending == KIND_OK ? KIND_SIGNAL : record->ending;
        _exit(1);
    }
    record->signal = number;
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    uintptr_t depth = (uintptr_t)way_out - (uintptr_t)info->si_addr;
    record->is_stack_overflow = number == SIGSEGV && depth > stack.rlim_cur / 2 && depth < stack.rlim_cur * 2;
    record_frames(info, context);
    die(KIND_SIGNAL);
}

/* Resident size is watched, not limited by the kernel, since sanitizers reserve terabytes of addresses. */
static void on_tick(int number)
{
    (void)number;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if (usage.ru_maxrss / 1024 > (long)limits_in_force.memory_mb) {
        die(KIND_OUT_OF_MEMORY);
    }
    static const void *function;
    static int entered;
    if (!ticks || function != guard_current_function()) {
        function = guard_current_function();
        entered = ticks;
    }
    ticks = ticks + 1;
    if ((unsigned)ticks * TICK_MS > limits_in_force.timeout_ms ||
        (function_timeout_ms && (ticks - entered) * TICK_MS > function_timeout_ms)) {
        die(KIND_HANG);
    }
}

/* LLVM calls exit() in places. The handlers that the parent registered must not run here. */
static void on_exit_called(int status, void *context)
{
    (void)context;
    _exit(status);
}

void guard_install(GuardRecord *shared)
{
    record = shared;
    static char signal_stack[SIGNAL_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        sigaction(fatal_signals[i], &action, NULL);
    }
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
    /* Its first call loads a library, which a signal handler must not. */
    void *frame;
    backtrace(&frame, 1);
    on_exit(on_exit_called, NULL);
    llvm.install_fatal_handler(on_fatal_error, NULL);
}

void guard_install_errors_only(void (*end)(const char *reason))
{
    static GuardRecord unread;
    record = &unread;
    end_process = end;
    llvm.install_fatal_handler(on_fatal_error, NULL);
}

void guard_set_reading(bool is_reading)
{
    record->is_reading = is_reading;
}

LLVMContextRef guard_new_context(void)
{
    LLVMContextRef context = llvm.ContextCreate();
    llvm.ContextSetDiagnosticHandler(context, on_diagnostic, NULL);
    return context;
}

void guard_listen_for_remarks(void (*listener)(LLVMDiagnosticInfoRef remark, void *context), void *context)
{
    remark_listener = listener;
    remark_context = context;
}

static bool run_with_way_out(void (*body)(void *), void *context)
{
    sigjmp_buf here;
    sigjmp_buf *outer = way_out;
    const void *stack = llvm.save_stack();
    if (sigsetjmp(here, 0)) {
        way_out = outer;
        llvm.restore_stack(stack);
        return false;
    }
    way_out = &here;
    body(context);
    way_out = outer;
    return true;
}

bool guard_run(void (*body)(void *), void *context, Limits limits)
{
    *record = (GuardRecord){.is_running = true};
    limits_in_force = limits;
    ticks = 0;
    function_timeout_ms = (int)limits.function_timeout_ms;
    struct timeval tick = {0, TICK_MS * 1000};
    setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
    alarm(60 + limits.timeout_ms / 20); /* for a deadlock, which uses no CPU time */
    bool ok = run_with_way_out(body, context);
    remark_listener = NULL;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    alarm(0);
    record->is_running = false;
    return ok;
}

bool guard_attempt(void (*body)(void *), void *context)
{
    is_attempt = true;
    bool ok = run_with_way_out(body, context);
    is_attempt = false;
    return ok;
}

const void *guard_current_function(void)
{
    const StackEntry *entry = llvm.save_stack();
    return entry ? entry->value : NULL;
}
