/* What differs between the CPU architectures whose code can be run here. */
#pragma once

#include "codegen/target/target.h"

/* How a program talks to Linux. Assembly is written as in a string of IR. */
typedef struct {
    const char *instruction;
    const char *registers; /* constraints: the result, three arguments, the call's number, and clobbers */
    int read, write, exit;
    const char *start; /* defines _start, where a plain function will not do */
} Kernel;

typedef struct {
    const char *architectures; /* globs for the first part of a triple */
    const char *qemu;          /* the X of qemu-X */
    guint word;                /* bytes in a pointer */
    const Kernel *kernel;
    const char *link_flags;
    const char *gnu_linker;  /* the prefix of the binutils that link it, if lld cannot */
    const char *needed_flag; /* for llc, without which the linker cannot take its objects */
    bool sign_extends_words; /* a register holds even an unsigned i32 sign-extended */
    bool may_lack_floats;    /* in qemu, whatever the target says */
} Platform;

/* NULL unless the target's objects are ELF for one of the platforms. */
const Platform *platform_find(const Target *target);
/* Whether this machine runs the platform's code, and refuses every instruction that it lacks. */
bool platform_is_host(const Platform *platform);
/*
 * The values of qemu's -cpu that suit the target, best first, since versions of qemu know different ones.
 * Empty if qemu would misread its code. `object` is any that was compiled for it.
 */
GStrv platform_models(const Platform *platform, const Target *target, GBytes *object);
/* Whether it is a MIPS CPU on which a set quiet bit means a signalling NaN. */
bool platform_has_legacy_nans(const char *model);
