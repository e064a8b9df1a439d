/*
 * Inside a worker: a target machine and its passes, set up as llc sets them up. LLVM's C API differs from
 * llc: it ignores flags such as -float-abi, takes every target to have a C library, and leaves out the
 * verifier.
 */
#pragma once

#include "codegen/target/target.h"

#include <llvm-c/TargetMachine.h>

typedef struct {
    LLVMTargetMachineRef machine;
    char *triple; /* normalized */
    char *layout;
} Pipeline;

typedef enum {
    EMIT_ASSEMBLY,
    EMIT_OBJECT,
    EMIT_NOTHING,
} EmitType;

typedef struct {
    EmitType type;
    bool is_verbose;
} Emission;

/* As -filetype says. */
EmitType pipeline_flagged_type(void);

/*
 * The target's pipeline, which is kept for later calls. `module`, if given, may name a code model. NULL if
 * the library lacks the triple, with the reason in *problem, which the caller frees.
 */
Pipeline *pipeline_find(const Target *target, LLVMModuleRef module, char **problem);
/* Gives the functions the attributes that the flags stand for. A function's own CPU wins. */
void pipeline_apply_flags(const Target *target, LLVMModuleRef module);
/* NULL if the target cannot write that type of file. */
LLVMMemoryBufferRef pipeline_emit(Pipeline *pipeline, LLVMModuleRef module, Emission emission);
