/* Explains "Intrinsic has incorrect return type!", which shows neither signature. */
#pragma once

#include "codegen/compiler.h"

/* The module's declaration beside the library's. NULL if `message` is about something else. */
char *mismatch_explain(Compiler *compiler, const char *message, const char *module_text);
