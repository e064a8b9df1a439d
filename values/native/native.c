/* The executor for CPU targets: links each batch into a program, and runs that on the host or under qemu. */
#include "base/text.h"
#include "values/execute/kinds.h"
#include "values/native/runtime.h"

#include <elf.h>

typedef struct {
    Station station;
    Runtime *runtime;
} Native;

typedef struct {
    const Native *native;
    const GPtrArray *pieces;
    GArray *routines;
} Work;

static GPtrArray *routines_of(const Work *work, guint first, guint end)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < work->routines->len; i++) {
        Routine *routine = &g_array_index(work->routines, Routine, i);
        if (routine->piece >= first && routine->piece < end) {
            g_ptr_array_add(chosen, routine);
        }
    }
    return chosen;
}

static void skip(Routine *routine, const char *reason)
{
    routine->finished = 0;
    routine->end = RUN_SKIPPED;
    routine->reason = reason;
}

/* Runs the routines of some pieces. If they do not link, each half is tried alone. */
static bool run_pieces(const Work *work, guint first, guint end, GError **error)
{
    const Station *station = &work->native->station;
    g_autoptr(GPtrArray) routines = routines_of(work, first, end);
    if (!routines->len) {
        return true;
    }
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = first; i < end; i++) {
        g_ptr_array_add(objects, work->pieces->pdata[i]);
        elf_add_undefined(work->pieces->pdata[i], names);
    }
    if (!runtime_provide(work->native->runtime, names, objects, error)) {
        return false;
    }
    g_autoptr(Image) image = station_link(station, objects, NULL);
    if (image) {
        return child_run(&station->runner, image, routines, error);
    }
    if (end - first > 1) {
        guint middle = first + (end - first) / 2;
        return run_pieces(work, first, middle, error) && run_pieces(work, middle, end, error);
    }
    for (guint i = 0; i < routines->len; i++) {
        skip(routines->pdata[i], "does not link");
    }
    return true;
}

static bool run(Executor *executor, const GPtrArray *pieces, GArray *routines, GError **error)
{
    return run_pieces(&(Work){executor->state, pieces, routines}, 0, pieces->len, error);
}

bool native_serves(const Target *target)
{
    return platform_find(target) != NULL;
}

bool native_open(Executor *executor, GError **error)
{
    Native *native = g_new0(Native, 1);
    executor->state = native;
    native->runtime = runtime_new(&native->station);
    if (!station_open(&native->station, &executor->request, error)) {
        return false;
    }
    executor->name = native->station.name;
    executor->is_emulator = native->station.runner.emulator != NULL;
    executor->run = run;
    return true;
}
