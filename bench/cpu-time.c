/* cpu-time FILE COMMAND...: writes to FILE the CPU seconds of the command and of all its descendants. */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    /* The shell's `time` misses a process that outlives its parent, as a helper's last worker does. */
    if (argc < 3 || prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
        fputs("usage: cpu-time FILE COMMAND...\n", stderr);
        return 2;
    }
    if (fork() == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    while (wait(NULL) > 0) {
    }
    struct rusage usage;
    FILE *file = getrusage(RUSAGE_CHILDREN, &usage) == 0 ? fopen(argv[1], "we") : NULL;
    if (!file) {
        perror(argv[1]);
        return 2;
    }
    fprintf(file, "%.2f\n",
            (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
    return fclose(file) == 0 ? 0 : 2;
}
