/* A second opinion on compiled code, from the tool that would read it next: ptxas or spirv-val. */
#pragma once

#include "codegen/compiler.h"

typedef enum {
    VALIDATION_NONE, /* the target has no validator, or the module does not compile */
    VALIDATION_SKIPPED,
    VALIDATION_PASSED,
    VALIDATION_REJECTED,
} ValidationStatus;

typedef struct {
    ValidationStatus status;
    const char *tool;
    char *message; /* why it was skipped or rejected */
} Validation;

void validation_clear(Validation *validation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Validation, validation_clear)

/* Compiles the module and runs the validator. One that is absent, or lacks the CPU or version, is skipped. */
Validation validate_module(Compiler *compiler, const Target *target, const char *ir);
