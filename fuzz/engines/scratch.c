#include "fuzz/engines/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 8,
    MAX_TRIES = 50,
    PAUSE_US = 20000,
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

/* The one child that outlives its parent, for as long as it takes to remove the folder. */
static void run_janitor(int socket, void *path)
{
    prctl(PR_SET_PDEATHSIG, 0);
    setsid();
    signal(SIGTERM, SIG_IGN);
    for (char byte; read(socket, &byte, 1) < 0 && errno == EINTR;) {
    }
    /* A process that is being killed may still add a file. */
    for (int tries = 0; tries < MAX_TRIES && access(path, F_OK) == 0; tries++) {
        g_usleep(tries ? PAUSE_US : 0);
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
}

bool scratch_open(Scratch *scratch, GError **error)
{
    g_autofree char *name = g_build_filename(g_get_tmp_dir(), "triage-XXXXXX", NULL);
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    if (!g_mkdtemp(path)) {
        return error_set(error, "%s: cannot make a temporary folder: %s", g_get_tmp_dir(), g_strerror(errno));
    }
    if (!process_start(&scratch->janitor, run_janitor, path, error)) {
        rmdir(path);
        return false;
    }
    scratch->path = g_steal_pointer(&path);
    return true;
}

void scratch_clear(Scratch *scratch)
{
    if (scratch->path) {
        close(scratch->janitor.socket);
        process_wait(scratch->janitor.pid);
        g_clear_pointer(&scratch->path, g_free);
    }
}
