/* Edits towards what a person would have written, for a reduced case. The result may not verify. */
#pragma once

#include "ir/program.h"

extern const size_t natural_edit_count;
/* A copy with that edit, or NULL if it changes nothing. */
Program *natural_edit(const Program *program, size_t index);
/* Whether some value is computed and never used, so that a compiler may delete it. */
bool natural_has_unused_result(const Program *program);
/* A copy with one type for another, in the names of intrinsics too; or NULL. */
Program *natural_retype(const Program *program, const Type *from, const Type *to);
