/* Writes a small program as C. It is a guess at what a front end needs, worth something only once it is run.
 */
#pragma once

#include "ir/program.h"

/* NULL unless it is one function of one block, with operations and types that C can spell. */
char *c_source_of(const Program *program);
