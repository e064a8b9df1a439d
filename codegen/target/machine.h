/* What one LLVM knows of a target: its CPUs, features and data layout. LLVM only warns of a misspelling. */
#pragma once

#include "codegen/compiler.h"

bool machine_exists(Compiler *compiler, const Target *target);
/* In natural order (sm_90 before sm_100). Empty if the library lacks the target. */
GStrv machine_cpus(Compiler *compiler, const Target *target);
GStrv machine_features(Compiler *compiler, const Target *target);
/* Interned. */
const char *machine_layout(Compiler *compiler, const Target *target);

/* Gives a built-in profile the default CPU and features that this LLVM knows. */
void machine_choose_defaults(Compiler *compiler, Target *target);
/* Fails with ERROR_UNAVAILABLE unless the library has the triple, the CPU and every feature and flag. */
bool machine_validate(Compiler *compiler, const Target *target, GError **error);
