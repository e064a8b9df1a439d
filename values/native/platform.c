#include "values/native/platform.h"

#include "base/text.h"
#include "values/native/elf.h"

#include <string.h>

/*
 * The thread pointer is made the program's first address. A stack's canary lies above it, and can be read;
 * thread-local data lies below, and faults.
 */
static const char x86_64_start[] = "_start: mov $158, %eax; mov $0x1002, %edi; lea __ehdr_start(%rip), %rsi; "
                                   "syscall; call __triage_main";
static const Kernel x86_64 = {"syscall",   "={ax},{di},{si},{dx},0,~{cx},~{r11},~{flags}", 0, 1, 231,
                              x86_64_start};
static const Kernel x86 = {"int $$0x80", "={ax},{bx},{cx},{dx},0", 3, 4, 252, "_start: call __triage_main"};
static const Kernel aarch64 = {"svc 0", "={x0},0,{x1},{x2},{x8}", 63, 64, 94};
/* The number goes in r7, which may be the frame pointer. */
static const Kernel arm = {"mov r12, r7; mov r7, r3; svc 0; mov r7, r12", "={r0},0,{r1},{r2},{r3},~{r12}", 3,
                           4, 248};
static const Kernel riscv = {"ecall", "={x10},0,{x11},{x12},{x17}", 63, 64, 94};
/* A function expects its own address in $25, or the global pointer in $28. */
static const char mips_start[] = ".set noreorder; _start: lui $28, %hi(_gp); addiu $28, $28, %lo(_gp); "
                                 "lui $25, %hi(__triage_main); addiu $25, $25, %lo(__triage_main); "
                                 "jalr $25; nop; .set reorder";
static const Kernel mips = {"syscall", "={$2},{$4},{$5},{$6},0,~{$3},~{$7}", 4003, 4004, 4246, mips_start};
static const Kernel mips64 = {"syscall", "={$2},{$4},{$5},{$6},0,~{$3},~{$7}", 5000, 5001, 5205, mips_start};
static const Kernel powerpc = {"mr 0, 6; sc", "={r3},0,{r4},{r5},{r6},~{r0},~{cr0}", 3, 4, 234};
static const Kernel systemz = {"svc 0", "={r2},0,{r3},{r4},{r1}", 3, 4, 248};
static const Kernel loongarch = {"syscall 0", "={$r4},0,{$r5},{$r6},{$r11}", 63, 64, 94};
static const Kernel hexagon = {"trap0(#1)", "={r0},0,{r1},{r2},{r6}", 63, 64, 94};
static const Kernel sparc = {"ta 0x10", "={o0},0,{o1},{o2},{g1},~{icc}", 3, 4, 188};
static const Kernel sparc64 = {"ta 0x6d", "={o0},0,{o1},{o2},{g1},~{icc}", 3, 4, 188};

/* First match wins. */
static const Platform platforms[] = {
    {"x86_64 amd64", "x86_64", 8, &x86_64},
    {"i?86", "i386", 4, &x86},
    {"aarch64 arm64", "aarch64", 8, &aarch64},
    {"aarch64_be", "aarch64_be", 8, &aarch64},
    {"armeb* thumbeb* armv*eb thumbv*eb", "armeb", 4, &arm, "--be8"},
    {"arm armv* thumb thumbv*", "arm", 4, &arm},
    {"riscv32", "riscv32", 4, &riscv},
    {"riscv64", "riscv64", 8, &riscv, .sign_extends_words = true},
    {"mips mipsisa32r6", "mips", 4, &mips, .may_lack_floats = true},
    {"mipsel mipsisa32r6el", "mipsel", 4, &mips, .may_lack_floats = true},
    {"mips64 mipsisa64r6", "mips64", 8, &mips64, .sign_extends_words = true, .may_lack_floats = true},
    {"mips64el mipsisa64r6el", "mips64el", 8, &mips64, .sign_extends_words = true, .may_lack_floats = true},
    {"ppc ppc32 powerpc", "ppc", 4, &powerpc},
    {"ppc64 powerpc64", "ppc64", 8, &powerpc},
    {"ppc64le powerpc64le", "ppc64le", 8, &powerpc},
    {"s390x systemz", "s390x", 8, &systemz},
    {"loongarch64", "loongarch64", 8, &loongarch, .sign_extends_words = true},
    {"hexagon", "hexagon", 4, &hexagon, .needed_flag = "-hexagon-small-data-threshold=0"},
    {"sparc64 sparcv9", "sparc64", 8, &sparc64},
    {"sparc", "sparc", 4, &sparc, "-m elf32_sparc", "sparc64-linux-gnu"},
};

/* Elements that an instruction leaves undefined become all ones, so that relying on them shows. */
#define RISCV_VECTORS "vlen=BITS,rvv_ta_all_1s=true,rvv_ma_all_1s=true"
#define RISCV_OLD                                                                                            \
    "v=true,vext_spec=v1.0,Zfh=true,zbkb=true,zbkc=true,zbkx=true,zk=true,zks=true," RISCV_VECTORS

/* First match wins. BITS stands for the length of a vector register, and BYTES likewise. */
static const struct {
    const char *qemu;    /* globs */
    const char *pattern; /* for the target's flags, followed by what its objects say of it */
    const char *models;  /* NULL where the encodings mean something else to qemu */
} models[] = {
    {"x86_64 i386 s390x", "", "max"},
    {"aarch64*", "", "max,sve-default-vector-length=BYTES"},
    {"arm", "v8\\.1-?m|\\+mve|cortex-m(?:5[25]|85)", "cortex-m55"},
    {"arm*", "", "max"},
    {"riscv*", " rv\\d+e|_(?:z[fdh]inx|zcm[pt]|zclsd|xqc|xwchc)", NULL},
    {"riscv32", "", "max," RISCV_VECTORS " rv32," RISCV_OLD},
    {"riscv64", "", "max," RISCV_VECTORS " rv64," RISCV_OLD},
    /* A CPU of qemu's that lacks MSA ignores its instructions, instead of refusing them. */
    {"mips*", "(?=.*(?:\\+msa|i6[45]00)).*(?:\\+dsp|\\+micromips|octeon|\\+cnmips)", NULL},
    {"mips mipsel", "(?=.*\\+msa).*r6|i6[45]00", NULL},
    {"mips mipsel", "r6", "mips32r6-generic"},
    {"mips64*", "r6|i6[45]00", "I6400"},
    /* This CPU cannot pair float registers of 32 bits. Those below have the legacy encoding of NaNs. */
    {"mips mipsel", "^(?!.*\\+(?:dsp|micromips)).*\\+(?:msa|fp64|fpxx)", "P5600"},
    {"mips*", "\\+nan2008", NULL},
    {"mips mipsel", "\\+micromips", "M14Kc"},
    {"mips mipsel", "", "74Kf"},
    {"mips64*", "octeon|\\+cnmips", "Octeon68XX"},
    {"mips64*", "\\+dsp", "mips64dspr2"},
    {"mips64*", "", "Loongson-3A4000"},
    {"ppc*", "\\+spe|\\+efpu2|spe\\b|=e500\\b|=future", NULL},
    {"ppc", "", "7457"},
    {"ppc64*", "", "power10"},
    {"hexagon", "hvx-length64b", NULL},
    {"hexagon", "", "v73 v67"},
    {"loongarch64", "", "max la464"},
    {"sparc", "", "LEON3"},
    {"sparc64", "", "TI-UltraSparc-II TI+UltraSparc+II"},
};

const Platform *platform_find(const Target *target)
{
    /* Other systems have other object formats, and these ABIs have pointers of half a register. */
    static const char others[] = "-(?:apple|darwin|macos|ios|windows|win32|mingw|cygwin|uefi|aix|zos)|"
                                 "(?:macho|coff|goff|x32|abin32|ilp32)$";
    if (!target->triple || text_matches(target->triple, others)) {
        return NULL;
    }
    g_autofree char *architecture = g_strndup(target->triple, strcspn(target->triple, "-"));
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        if (text_has_glob(platforms[i].architectures, architecture)) {
            return &platforms[i];
        }
    }
    return NULL;
}

bool platform_is_host(const Platform *platform)
{
#ifdef __x86_64__
    /* Older CPUs take lzcnt for bsr and tzcnt for bsf. One with these has all that qemu has, or nearly. */
    return platform->kernel == &x86_64 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    (void)platform;
    return false;
#endif
}

/* A RISC-V object lists every extension, those that the CPU implies too. */
static char *describe(const Target *target, GBytes *object)
{
    Elf elf;
    elf_open_bytes(&elf, object);
    ElfSection section = elf_section_named(&elf, ".riscv.attributes");
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint64 i = 0; i < section.size; i++) {
        char letter = (char)elf_read(&elf, section.offset + i, 1);
        g_string_append_c(text, g_ascii_isgraph(letter) ? letter : ' ');
    }
    g_autofree char *flags = target_command_line(target);
    return g_strjoin(" ", flags, text->str, NULL);
}

/* The least that the target promises. */
static guint64 vector_bits(const char *description)
{
    guint64 bits = 128;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(text_regex("(?:(?<!-)zvl|vector-bits-min=)(\\d+)"), description, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        bits = MAX(bits, g_ascii_strtoull(digits, NULL, 10));
    }
    return bits;
}

GStrv platform_models(const Platform *platform, const Target *target, GBytes *object)
{
    g_autofree char *description = describe(target, object);
    size_t row = 0;
    while (!text_has_glob(models[row].qemu, platform->qemu) ||
           !text_matches(description, models[row].pattern)) {
        row++;
    }
    g_autoptr(GString) list = g_string_new(models[row].models);
    g_autofree char *bits = g_strdup_printf("%" G_GUINT64_FORMAT, vector_bits(description));
    g_autofree char *bytes = g_strdup_printf("%" G_GUINT64_FORMAT, vector_bits(description) / 8);
    g_string_replace(list, "BITS", bits, 0);
    g_string_replace(list, "BYTES", bytes, 0);
    return g_strsplit(list->str, " ", -1);
}

bool platform_has_legacy_nans(const char *model)
{
    return text_has_word("M14Kc 74Kf Octeon68XX mips64dspr2 Loongson-3A4000", model);
}
