/* A check as machine code for this host. */
#pragma once

#include "values/accuracy/check.h"

#include <llvm-c/Types.h>

typedef struct Kernel Kernel;

typedef enum {
    KERNEL_ORIGINAL,
    KERNEL_EXPANDED,
    KERNEL_OPTIMIZED, /* expanded, then opt -O2 */
} KernelForm;

/* Once, before the rest. Fails if the loaded LLVM has no back end for this host. */
bool kernel_initialize(GError **error);

/* Whether the loaded LLVM knows the operation and accepts it on these types. */
bool kernel_exists(const Check *check, const char *variant);

/* Fails if expansion leaves the operation, invalid IR, or a call to an outside function. */
Kernel *kernel_new(const Check *check, const char *variant, KernelForm form, GError **error);

/* Changes to a kernel's IR. */
typedef struct {
    /* Before the expansion, on the instruction under test. */
    void (*prepare)(LLVMValueRef instruction, void *data);
    /* After it, on the kernel's function; may be NULL. Returns what is wrong with it, or NULL. */
    const char *(*finish)(LLVMValueRef function, void *data);
    void *data;
} KernelEdits;

Kernel *kernel_new_edited(const Check *check, const char *variant, KernelForm form, const KernelEdits *edits,
                          GError **error);

void kernel_free(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)

/* RESULTS has MAX_RESULTS elements. */
void kernel_run(const Kernel *kernel, const Bits *operands, Bits *results);
