#include "values/native/sandbox.h"

#include "values/native/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What qemu and its loader need, and can harm nothing outside the process. */
static const char harmless[] =
    "read pread64 lseek close fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd "
    "brk munmap mremap mprotect madvise futex rseq set_robust_list set_tid_address arch_prctl membarrier "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack sched_getaffinity sched_yield "
    "getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo clock_gettime gettimeofday time";

static int allow_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition)
{
    return seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, call, 1, &condition);
}

static int allow_emulator(scmp_filter_ctx filter)
{
    int failed = 0;
    g_auto(GStrv) names = g_strsplit(harmless, " ", -1);
    for (char **name = names; *name; name++) {
        int call = seccomp_syscall_resolve_name(*name);
        failed |= call < 0 ? 0 : seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 0);
    }
    scmp_datum_t changes = O_ACCMODE | O_CREAT | O_TRUNC;
    scmp_datum_t self = getpid();
    failed |= allow_if(filter, SCMP_SYS(openat), SCMP_A2(SCMP_CMP_MASKED_EQ, changes, O_RDONLY));
    /* Shared memory would escape the limit on memory. */
    failed |= allow_if(filter, SCMP_SYS(mmap), SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_SHARED, 0));
    failed |= allow_if(filter, SCMP_SYS(clone), SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    failed |= allow_if(filter, SCMP_SYS(prlimit64), SCMP_A2(SCMP_CMP_EQ, 0));
    /* qemu dies of the signal that its program died of. */
    failed |= allow_if(filter, SCMP_SYS(kill), SCMP_A0(SCMP_CMP_EQ, self));
    failed |= allow_if(filter, SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, self));
    return failed;
}

static int allow_driver(scmp_filter_ctx filter)
{
    enum {
        SET_THREAD_POINTER = 0x1002
    };
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(read), 0) |
           allow_if(filter, SCMP_SYS(arch_prctl), SCMP_A0(SCMP_CMP_EQ, SET_THREAD_POINTER));
}

static bool confine(bool is_emulated, const char *path)
{
    /* The C library falls back on older calls where new ones seem to be missing. */
    scmp_filter_ctx filter = seccomp_init(is_emulated ? SCMP_ACT_ERRNO(ENOSYS) : SCMP_ACT_KILL_PROCESS);
    if (!filter) {
        return false;
    }
    int failed = is_emulated ? allow_emulator(filter) : allow_driver(filter);
    failed |= allow_if(filter, SCMP_SYS(write), SCMP_A0(SCMP_CMP_LE, DRIVER_RESULTS));
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(exit), 0);
    failed |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(exit_group), 0);
    /* The path's address means nothing to the next program, so this allows one call. */
    failed |= allow_if(filter, SCMP_SYS(execve), SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)path));
    failed = failed ? failed : seccomp_load(filter);
    /* The filter is not freed, which might take a system call. */
    return !failed;
}

void sandbox_execute(char *const *emulator)
{
    char image[32];
    g_snprintf(image, sizeof image, "/proc/self/fd/%d", DRIVER_IMAGE);
    char *const *command = emulator ? emulator : (char *[]){image, NULL};
    const char *complaint = "this system does not allow a seccomp filter\n";
    if (confine(emulator != NULL, command[0])) {
        /* Variables such as QEMU_CPU would change what is run. */
        syscall(SYS_execve, command[0], command, (char *[]){NULL});
        complaint = "this system does not allow it to be executed\n";
    }
    fputs(complaint, stderr);
}
