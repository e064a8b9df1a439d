#include "values/native/errata.h"

#include "base/text.h"

#include <elf.h>
#include <string.h>

enum {
    PROBE_WORDS = 4
};

typedef struct {
    const char *qemu; /* globs */
    const char *features;
    const char *constraint; /* for $0, which points to the words */
    const char *assembly;   /* changes them in place, using only registers that a call may change */
    guint32 before[PROBE_WORDS];
    guint32 after[PROBE_WORDS]; /* by the ISA */
    /* The instructions at fault, of four bytes. With no mask, the fault lies in optimizing several together.
     */
    guint32 mask, match;
} Erratum;

/* On a host with AVX-512, 10.0.2 gets a selection of bits wrong if it knows that the second choice is all
 * ones. */
#define SELECTION {0x0000ffff, 0x00ff00ff, 0, 0xffffffff}, {0xffff0000, 0xff00ff00, 0xffffffff, 0}

static const Erratum errata[] = {
    {"s390x", "+vector", "a",
     "vl %v0, 0($0); vesrlf %v1, %v0, 16; vn %v1, %v1, %v0; vnc %v1, %v1, %v0; vgbm %v2, 65535; "
     "vsel %v0, %v1, %v2, %v0; vst %v0, 0($0)",
     SELECTION},
    {"aarch64*", "+neon", "r",
     "ldr q0, [$0]; ushr v1.4s, v0.4s, 16; bic v1.16b, v1.16b, v0.16b; movi v2.2d, -1; "
     "bsl v0.16b, v1.16b, v2.16b; str q0, [$0]",
     SELECTION},
    {"arm", "+neon", "r",
     "vld1.32 {q0}, [$0]; vshr.u32 q1, q0, 16; vbic q1, q1, q0; vmov.i8 q2, 255; vbsl q0, q1, q2; "
     "vst1.32 {q0}, [$0]",
     SELECTION},
    {"ppc*", "+altivec", "b",
     "lvx 0, 0, $0; vspltisw 1, 8; vsrw 1, 0, 1; vandc 1, 1, 0; vspltisb 2, -1; vsel 0, 2, 1, 0; stvx 0, 0, "
     "$0",
     SELECTION},
    {"loongarch64", "+lsx", "r",
     "vld $$vr0, $0, 0; vsrli.w $$vr1, $$vr0, 16; vandn.v $$vr1, $$vr0, $$vr1; vrepli.b $$vr2, -1; "
     "vbitsel.v $$vr0, $$vr2, $$vr1, $$vr0; vst $$vr0, $0, 0",
     SELECTION},
    /* 7.2 lets a NaN spoil the later lanes of xvcvspsxws and the seven conversions like it. */
    {"ppc64*",
     "+vsx",
     "b",
     "lvx 0, 0, $0; xvcvspsxws 32, 32; stvx 0, 0, $0",
     {0x7fc00000, 0x40400000, 0x40400000, 0x7fc00000},
     {0x80000000, 3, 3, 0x80000000},
     0xfc1f02bc,
     0xf0000220},
};

G_STATIC_ASSERT(G_N_ELEMENTS(errata) <= 64);

static const char *probe_name(size_t row)
{
    g_autofree char *name = g_strdup_printf("probe%zu", row);
    return text_intern(name);
}

GStrv errata_probes(const Platform *platform)
{
    g_autoptr(GStrvBuilder) probes = g_strv_builder_new();
    for (size_t row = 0; row < G_N_ELEMENTS(errata); row++) {
        const Erratum *erratum = &errata[row];
        if (!text_has_glob(erratum->qemu, platform->qemu)) {
            continue;
        }
        g_autofree char *lines = text_replace(erratum->assembly, "; ", "\\\\0A");
        g_autofree char *text =
            g_strdup_printf("define void @%s(ptr %%a, ptr %%b) nounwind \"target-features\"=\"%s\" {\n"
                            "  call void asm sideeffect \"%s\", \"%s,~{memory}\"(ptr %%a)\n  ret void\n}\n",
                            probe_name(row), erratum->features, lines, erratum->constraint);
        g_strv_builder_add(probes, text);
    }
    return g_strv_builder_end(probes);
}

/* Sets a bit for each row whose probe ends with the wrong words. One that does not end does no harm. */
static bool find_faults(const Runner *runner, const Image *image, guint64 *faults, GError **error)
{
    guint8 blocks[G_N_ELEMENTS(errata)][EXECUTOR_ALIGNMENT] = {0};
    Routine routines[G_N_ELEMENTS(errata)];
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    for (size_t row = 0; row < G_N_ELEMENTS(errata); row++) {
        for (size_t i = 0; i < PROBE_WORDS; i++) {
            elf_encode(&image->elf, &blocks[row][4 * i], 4, errata[row].before[i]);
        }
        routines[row] = (Routine){probe_name(row), 0, sizeof blocks[row], 0, 1, blocks[row]};
        g_ptr_array_add(pointers, &routines[row]);
    }
    if (!child_run(runner, image, pointers, error)) {
        return false;
    }
    *faults = 0;
    for (size_t row = 0; row < G_N_ELEMENTS(errata); row++) {
        Elf block = {blocks[row], sizeof blocks[row], .is_big_endian = image->elf.is_big_endian};
        for (size_t i = 0; routines[row].end == RUN_FINISHED && i < PROBE_WORDS; i++) {
            *faults |= (guint64)(elf_read(&block, 4 * i, 4) != errata[row].after[i]) << row;
        }
    }
    return true;
}

static bool blames_optimizer(guint64 faults)
{
    for (size_t row = 0; row < G_N_ELEMENTS(errata); row++) {
        if ((faults >> row & 1) && !errata[row].mask) {
            return true;
        }
    }
    return false;
}

bool errata_probe(Runner *runner, const Image *image, guint64 *faults, GError **error)
{
    if (!find_faults(runner, image, faults, error)) {
        return false;
    }
    if (!blames_optimizer(*faults)) {
        return true;
    }
    g_auto(GStrv) before = runner->emulator;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, before[0], "-one-insn-per-tb", NULL);
    g_strv_builder_addv(command, (const char **)before + 1);
    runner->emulator = g_strv_builder_end(command);
    return find_faults(runner, image, faults, error) &&
           (!blames_optimizer(*faults) || error_set(error, "it computes wrong values"));
}

void errata_forbid(guint64 faults, Image *image)
{
    for (guint i = 0; faults && i < elf_section_count(&image->elf); i++) {
        ElfSection section = elf_section(&image->elf, i);
        for (guint64 at = 0; (section.flags & SHF_EXECINSTR) && at + 4 <= section.size; at += 4) {
            guint32 instruction = elf_read(&image->elf, section.offset + at, 4);
            for (size_t row = 0; row < G_N_ELEMENTS(errata); row++) {
                if ((faults >> row & 1) && (instruction & errata[row].mask) == errata[row].match) {
                    memset(image->bytes->str + section.offset + at, 0, 4);
                }
            }
        }
    }
}
