#include "codegen/target/flags.h"

#include "base/text.h"

#include <stdio.h>

/* These take a word, or a list of words, from a set that LLVM defines. */
static const char with_words[] =
    "mtriple march mcpu mattr O O[0-3] global-isel relocation-model code-model filetype target-abi float-abi "
    "meabi exception-model thread-model frame-pointer fp-contract denormal-fp-math denormal-fp-math-f32 "
    "debugger-tune regalloc sgpr-regalloc vgpr-regalloc wwm-regalloc pre-RA-sched misched spirv-ext "
    "x86-asm-syntax aarch64-neon-syntax stop-after stop-before start-after start-before vector-library "
    "enable-machine-outliner enable-shrink-wrap swift-async-fp emit-dwarf-unwind accel-tables "
    "amdgpu-atomic-optimizer-strategy amdgpu-sched-strategy amdgpu-lower-module-lds-strategy "
    "mips-compact-branches tail-predication arm-implicit-it fp-mode nvptx-prec-divf32";

/* These may be switched, or be given a number. */
static const char with_numbers[] =
    "aarch64-* amdgpu-* amdhsa-* arm-* avr-* bpf-* hexagon-* lanai-* loongarch-* m68k-* mips* msp430-* "
    "nvptx-* ppc-* r600-* riscv-* sparc-* spirv-* spv-* systemz-* ve-* wasm-* x86-* xcore-* xtensa-* "
    "enable-* disable-* fast-isel* global-isel-* verify-* combiner-* misched-* function-sections "
    "data-sections align-* "
    "emulated-tls tls-size tailcallopt stackrealign stack-size-section trap-unreachable strict-dwarf "
    "no-trap-after-noreturn no-integrated-as use-ctors addrsig asm-verbose dwarf-version dwarf64 "
    "optimize-regalloc post-RA-scheduler join-liveintervals tail-dup-* tail-merge-* "
    "min-jump-table-entries max-jump-table-size jump-is-expensive stress-regalloc expand-div-rem-bits "
    "expand-fp-convert-bits mgpopt mxgot mno-ldc1-sdc1 mno-check-zero-division mfix4300 "
    "sink-insts-to-avoid-spills "
    "structurizecfg-* experimental-debug-variable-locations opaque-pointers large-data-threshold "
    "force-streaming force-streaming-compatible mc-relax-all unique-section-names emit-call-site-info";

/* Within those families, what prints, reads or writes. */
static const char with_effects[] =
    "*dot* *dump* *print* *view* *file* *dir* *path* *output* *plugin* *stats* *trace* "
    "*report* *remark* *summary* *model* *channel* *log *-log-*";

static GHashTable *trusted;

void flags_trust(const char *flag)
{
    trusted = trusted ? trusted : g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(trusted, (gpointer)text_intern(flag + strspn(flag, "-")));
}

bool flags_is_allowed(const char *flag)
{
    const char *bare = flag + strspn(flag, "-");
    g_autofree char *name = g_strndup(bare, strcspn(bare, "="));
    const char *value = bare + strlen(name);
    if (bare == flag || !text_matches(name, "\\A[\\w-]+\\z")) {
        return false;
    }
    return (trusted && g_hash_table_contains(trusted, bare)) ||
           (text_has_glob(with_words, name) && text_matches(value, "\\A(?:=[\\w.,+-]*)?\\z")) ||
           (text_has_glob(with_numbers, name) && !text_has_glob(with_effects, name) &&
            text_matches(value, "(?i)\\A(?:=(?:-?\\d+|true|false))?\\z"));
}

void flags_note_left_out(const char *origin, const char *flag)
{
    static GHashTable *said;
    said = said ? said : text_table_new(NULL);
    char *note = g_strdup_printf("%s: note: left out %s, which is not known to steer only code generation; "
                                 "to use it, give it after --\n",
                                 origin, flag);
    if (!g_hash_table_contains(said, note)) {
        fputs(note, stderr);
    }
    g_hash_table_add(said, note);
}
