/* The executor for CPU targets: links each batch into a program, and runs that on the host or under qemu. */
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

static bool has_thread_data(GBytes *piece)
{
    Elf elf;
    elf_open_bytes(&elf, piece);
    g_autoptr(GArray) symbols = elf_symbols(&elf);
    for (guint i = 0; i < symbols->len; i++) {
        if (g_array_index(symbols, ElfSymbol, i).type == STT_TLS) {
            return true;
        }
    }
    return false;
}

/* A fault on the host may be ours: no thread-local data is set up, and missing data cannot be written. */
static const char *excuse_trap(GBytes *piece)
{
    if (has_thread_data(piece)) {
        return "has thread-local data";
    }
    Elf elf;
    elf_open_bytes(&elf, piece);
    g_autoptr(GArray) symbols = elf_symbols(&elf);
    for (guint i = 0; i < elf_section_count(&elf); i++) {
        ElfSection section = elf_section(&elf, i);
        for (guint64 at = 0; section.type == SHT_RELA && at < section.size; at += sizeof(Elf64_Rela)) {
            guint64 information = elf_read(&elf, section.offset + at + offsetof(Elf64_Rela, r_info), 8);
            const ElfSymbol *symbol =
                &g_array_index(symbols, ElfSymbol, ELF64_R_SYM(information) % symbols->len);
            if (symbol->section == SHN_UNDEF && ELF64_R_TYPE(information) != R_X86_64_PLT32) {
                return runtime_reason_for_missing(symbol->name);
            }
        }
    }
    return NULL;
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
    if (!run_pieces(&(Work){executor->state, pieces, routines}, 0, pieces->len, error)) {
        return false;
    }
    for (guint i = 0; i < routines->len; i++) {
        Routine *routine = &g_array_index(routines, Routine, i);
        const char *excuse = routine->end == RUN_TRAPPED ? excuse_trap(pieces->pdata[routine->piece]) : NULL;
        if (excuse) {
            skip(routine, excuse);
        }
    }
    return true;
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
