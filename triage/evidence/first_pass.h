/* Finds where wrong code comes in, by letting LLVM run only so many of its optional passes. */
#pragma once

#include "codegen/compiler.h"
#include "db/finding.h"

/* Sets the witness's `first_pass`: the pass's name, or "" if the code is wrong with none of them. */
void first_pass_find(Compiler *compiler, Case *one);
