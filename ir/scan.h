/* What can be read from a user's own text, which LLVM may not have seen yet, or may have refused. */
#pragma once

#include "ir/program.h"

/* NULL if it names none. */
char *scan_triple(const char *text);
/* The distinct values, up to a few dozen, that its functions have for "target-cpu" or "target-features". */
GStrv scan_target_attribute(const char *text, bool wants_features);
/* The line that declares the function, else the first that calls it; or NULL. */
char *scan_declaration(const char *text, const char *name);

/*
 * The line numbers in `text` of what LLVM made `program` of: a table from each Instruction, and from the
 * interned name of each function and global. What is not found is not in it.
 */
GHashTable *scan_lines(const char *text, const Program *program);
/* A function's or a global's name as its author wrote it, without the sigil. */
char *scan_plain_name(const Program *program, const char *name);
