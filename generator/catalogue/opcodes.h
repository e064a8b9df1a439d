/* The forms of LLVM's instructions. */
#pragma once

#include "generator/catalogue/form.h"

/* Every instruction that works on `type`, as an array of Form. For void: those that work on no type. */
GPtrArray *opcodes_forms(const Dialect *dialect, const Type *type);
