#include "values/native/station.h"

#include "base/process.h"
#include "base/text.h"
#include "values/native/driver.h"
#include "values/native/errata.h"

#include <string.h>

static Target make_plain(const Target *target)
{
    static const char abi[] =
        "^-(?:target-abi|float-abi|meabi|code-model|mxgot|mgpopt|hexagon-small-data-threshold)\\b";
    Target plain = *target;
    plain.level = "2";
    plain.selector = SELECTOR_DEFAULT;
    plain.flags = NULL;
    g_auto(GStrv) flags = g_strsplit(target->flags ? target->flags : "", "\n", -1);
    for (char **flag = flags; *flag; flag++) {
        if (text_matches(*flag, abi)) {
            target_apply_arguments(&plain, (char *[]){*flag, NULL}, NULL);
        }
    }
    return plain;
}

GBytes *station_compile(const Station *station, const Target *target, const char *ir, GError **error)
{
    g_autoptr(Outcome) outcome = compiler_compile(station->request->compiler, target, ir, COMPILE_OBJECT);
    if (outcome->kind != KIND_OK) {
        (void)error_set(error, "LLVM cannot compile the code that runs %s functions: %s", target->triple,
                        *outcome->message ? outcome->message : kind_name(outcome->kind));
        return NULL;
    }
    return g_bytes_ref(outcome->output);
}

Image *station_link(const Station *station, const GPtrArray *objects, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, station->driver);
    g_ptr_array_extend(all, (GPtrArray *)objects, NULL, NULL);
    Image *image = link_objects(station->linker, all, error);
    if (image) {
        image_set_mips_nans(image, !station->has_legacy_nans);
        errata_forbid(station->faults, image);
    }
    return image;
}

/* Takes a call, a global, the stack and both pointers. */
static const char trial[] = "@bias = global i32 1000\n"
                            "define i32 @add_bias(i32 %x) nounwind {\n"
                            "  %place = alloca i32\n"
                            "  store volatile i32 %x, ptr %place\n"
                            "  %kept = load volatile i32, ptr %place\n"
                            "  %bias = load volatile i32, ptr @bias\n"
                            "  %sum = add i32 %kept, %bias\n"
                            "  ret i32 %sum\n"
                            "}\n"
                            "define void @trial(ptr %a, ptr %b) nounwind {\n"
                            "  %x = load i32, ptr %a\n"
                            "  %y = call i32 @add_bias(i32 %x)\n"
                            "  store i32 %y, ptr %b\n"
                            "  ret void\n"
                            "}\n";

static Image *link_trial(const Station *station, GError **error)
{
    GBytes *object = station_compile(station, &station->plain, trial, error);
    if (!object) {
        return NULL;
    }
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(objects, object);
    g_auto(GStrv) probes = errata_probes(station->platform);
    for (char **probe = probes; *probe; probe++) {
        object = station_compile(station, &station->plain, *probe, NULL);
        if (object) {
            g_ptr_array_add(objects, object);
        }
    }
    return station_link(station, objects, error);
}

static bool passes_trial(const Station *station, const Image *image, GError **error)
{
    guint8 blocks[2][2][EXECUTOR_ALIGNMENT] = {0};
    guint8 expected[2][2][EXECUTOR_ALIGNMENT] = {0};
    for (guint i = 0; i < 2; i++) {
        elf_encode(&station->elf, blocks[i][0], 4, 0x12345678 + i);
        elf_encode(&station->elf, expected[i][0], 4, 0x12345678 + i);
        elf_encode(&station->elf, expected[i][1], 4, 0x12345678 + i + 1000);
    }
    Routine routine = {"trial", 0, sizeof blocks[0], EXECUTOR_ALIGNMENT, 2, (guint8 *)blocks};
    g_autoptr(GPtrArray) routines = g_ptr_array_new();
    g_ptr_array_add(routines, &routine);
    if (!child_run(&station->runner, image, routines, error)) {
        return false;
    }
    return (routine.end == RUN_FINISHED && memcmp(blocks, expected, sizeof blocks) == 0) ||
           error_set(error, "a simple function fails: %s", routine.reason ? routine.reason : "wrong result");
}

static char *find_emulator(Station *station, GError **error)
{
    g_autofree char *name = g_strconcat("qemu-", station->platform->qemu, NULL);
    g_autofree char *static_name = g_strconcat(name, "-static", NULL);
    g_autofree char *program = g_find_program_in_path(name);
    program = program ? program : g_find_program_in_path(static_name);
    if (!program) {
        (void)error_set(error, "%s is not on PATH; install Debian's package qemu-user", name);
        return NULL;
    }
    g_auto(ProcessResult) result = {0};
    if (!process_run((char *[]){program, "--version", NULL}, NULL, 5000, 0, &result, error)) {
        return NULL;
    }
    g_autofree char *version = text_capture(result.output->str, "version (\\d[\\d.]*)");
    g_autofree char *whole = g_strjoin(" ", name, version, NULL);
    station->name = text_intern(whole);
    return g_steal_pointer(&program);
}

static bool choose_model(Station *station, const char *emulator, Image *image, GError **error)
{
    g_auto(GStrv) models = platform_models(station->platform, &station->request->target, station->driver);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", DRIVER_IMAGE);
    g_autoptr(GError) failure = NULL;
    (void)error_set(&failure, "it has no CPU with these features");
    for (char **model = models; *model; model++) {
        g_clear_error(&failure);
        g_strfreev(station->runner.emulator);
        station->runner.emulator = g_strdupv((char *[]){(char *)emulator, "-cpu", *model, path, NULL});
        station->has_legacy_nans = platform_has_legacy_nans(*model);
        image_set_mips_nans(image, !station->has_legacy_nans);
        if (passes_trial(station, image, &failure)) {
            return errata_probe(&station->runner, image, &station->faults, error);
        }
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static bool compile_driver(Station *station, GError **error)
{
    g_autofree char *text = driver_text(station->platform);
    station->driver = station_compile(station, &station->plain, text, error);
    if (!station->driver) {
        return false;
    }
    return (elf_open_bytes(&station->elf, station->driver) && station->elf.word == station->platform->word) ||
           error_set(error, "nothing here runs code for this ABI of %s", station->plain.triple);
}

bool station_open(Station *station, Request *request, GError **error)
{
    station->platform = platform_find(&request->target);
    target_apply_arguments(&request->target, (char *[]){(char *)station->platform->needed_flag, NULL}, NULL);
    request->flags |= COMPILE_OBJECT;
    station->request = request;
    station->plain = make_plain(&request->target);
    station->name = text_intern("this machine");
    g_autofree char *emulator = NULL;
    if (!platform_is_host(station->platform)) {
        emulator = find_emulator(station, error);
        if (!emulator) {
            return false;
        }
    }
    station->linker = link_find_command(station->platform, error);
    if (!station->linker || !compile_driver(station, error)) {
        return false;
    }
    g_autoptr(Image) image = link_trial(station, error);
    if (!image) {
        return false;
    }
    if (emulator ? choose_model(station, emulator, image, error) : passes_trial(station, image, error)) {
        return true;
    }
    g_prefix_error(error, "%s cannot run code for this target: ", station->name);
    return false;
}
