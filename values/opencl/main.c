/*
 * triage-opencl FOLDER: runs a batch of SPIR-V kernels, as values/execute/command.h describes. A crash may be
 * the driver's own, so no routine is ever said to have trapped.
 */
#include "base/json.h"
#include "base/process.h"
#include "values/execute/command.h"
#include "values/opencl/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BUILD_SECONDS = 60,
    KERNEL_SECONDS = 15, /* which includes compiling it */
};

typedef enum {
    STATE_WAITING,
    STATE_STARTED,
    STATE_FINISHED,
    STATE_UNLAUNCHED,
    STATE_REFUSED,
} State;

static const char *const reasons[] = {
    [STATE_WAITING] = "the driver crashed or hung on its module",
    [STATE_STARTED] = "the driver crashed or hung on it",
    [STATE_UNLAUNCHED] = "the driver would not launch it",
    [STATE_REFUSED] = "the driver refused its module",
};

/* Shared with the children. */
typedef struct {
    bool has_driver;
    char name[256];
    State states[];
} Progress;

typedef struct {
    const json_t *pieces;
    const json_t *routines;
    unsigned address_width;
    guint8 *blocks;
    Progress *progress;
} Batch;

static bool is_waiting(const Batch *batch, size_t routine, size_t piece)
{
    return batch->progress->states[routine] == STATE_WAITING &&
           (size_t)json_get_integer(json_array_get(batch->routines, routine), "piece") == piece;
}

static size_t count_waiting(const Batch *batch, size_t piece)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(batch->routines); i++) {
        count += is_waiting(batch, i, piece);
    }
    return count;
}

static State run_routine(const Batch *batch, const json_t *routine)
{
    Blocks blocks = {batch->blocks + json_get_integer(routine, "offset"),
                     json_get_integer(routine, "block_size"), json_get_integer(routine, "second"),
                     json_get_integer(routine, "block_count")};
    alarm(KERNEL_SECONDS);
    return driver_run(json_get_text(routine, "name"), blocks) ? STATE_FINISHED : STATE_UNLAUNCHED;
}

/* Without such a piece, it only looks for the driver. */
static void run_piece(const Batch *batch, size_t piece)
{
    Progress *progress = batch->progress;
    const char *path = json_string_value(json_array_get(batch->pieces, piece));
    alarm(BUILD_SECONDS);
    if (!driver_open(batch->address_width, progress->name, sizeof progress->name)) {
        return;
    }
    progress->has_driver = true;
    g_autofree char *module = NULL;
    gsize size = 0;
    bool is_built = path && g_file_get_contents(path, &module, &size, NULL) && driver_build(module, size);
    for (size_t i = 0; i < json_array_size(batch->routines); i++) {
        if (is_waiting(batch, i, piece)) {
            progress->states[i] = STATE_STARTED;
            progress->states[i] =
                is_built ? run_routine(batch, json_array_get(batch->routines, i)) : STATE_REFUSED;
        }
    }
}

static void run_in_child(const Batch *batch, size_t piece)
{
    pid_t child = process_fork();
    if (child == 0) {
        run_piece(batch, piece);
        _exit(0);
    }
    if (child > 0) {
        process_wait(child);
    }
}

static void run_batch(const Batch *batch)
{
    for (size_t piece = 0; piece < json_array_size(batch->pieces); piece++) {
        /* After a crash on one kernel, a new child takes the rest. */
        size_t before = G_MAXSIZE;
        for (size_t left; (left = count_waiting(batch, piece)) && left < before; before = left) {
            run_in_child(batch, piece);
        }
    }
    if (!batch->progress->has_driver) {
        run_in_child(batch, json_array_size(batch->pieces));
    }
}

static bool write_answer(const Batch *batch)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(batch->routines); i++) {
        const char *reason = reasons[batch->progress->states[i]];
        json_array_append_new(
            rows, json_pack("{s:s, s:s*}", "end", reason ? "skipped" : "finished", "reason", reason));
    }
    g_autoptr(json_t) answer = json_pack("{s:o, s:b, s:b, s:o}", "name", json_text(batch->progress->name),
                                         "emulates", true, "slow", true, "routines", rows);
    return json_dump_file(answer, COMMAND_ANSWER_FILE, 0) == 0;
}

static void *map_blocks(void)
{
    int file = open(COMMAND_BLOCKS_FILE, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return MAP_FAILED;
    }
    off_t size = lseek(file, 0, SEEK_END);
    void *blocks = mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return blocks;
}

int main(int argc, char **argv)
{
    g_autoptr(json_t) description =
        argc == 2 && chdir(argv[1]) == 0 ? json_load_file(COMMAND_BATCH_FILE, 0, NULL) : NULL;
    const char *triple = json_get_text(description, "triple");
    if (!triple || json_get_integer(description, "protocol") != COMMAND_PROTOCOL) {
        fputs("usage: triage-opencl FOLDER, where triage has written a batch\n", stderr);
        return 2;
    }
    Batch batch = {json_object_get(description, "pieces"), json_object_get(description, "routines"),
                   g_str_has_prefix(triple, "spirv32") ? 32 : 64, map_blocks()};
    batch.progress = mmap(NULL, sizeof(Progress) + json_array_size(batch.routines) * sizeof(State),
                          PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (batch.blocks == MAP_FAILED || batch.progress == MAP_FAILED) {
        fprintf(stderr, "cannot map the blocks: %s\n", g_strerror(errno));
        return 1;
    }
    /* Kernels are seldom seen twice, and would fill the user's cache. */
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    g_setenv("POCL_CACHE_DIR", cache, TRUE);
    run_batch(&batch);
    if (!batch.progress->has_driver) {
        fprintf(
            stderr,
            "no OpenCL driver for the CPU takes %u-bit SPIR-V; for 64 bits, install conda-forge's pocl-cpu "
            "and set OCL_ICD_VENDORS to its etc/OpenCL/vendors\n",
            batch.address_width);
        return 1;
    }
    if (!write_answer(&batch)) {
        fprintf(stderr, COMMAND_ANSWER_FILE ": %s\n", g_strerror(errno));
        return 1;
    }
    return 0;
}
