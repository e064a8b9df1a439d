/* C++ and Rust symbols as their authors wrote them. */
#pragma once

#include "codegen/compiler.h"

/* A copy of `symbol` if it is not mangled. */
char *demangle(Compiler *compiler, const char *symbol);
