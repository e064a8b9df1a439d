/* Changes the length of vectors throughout a program. The result may not verify. */
#pragma once

#include "ir/program.h"

/* Vectors of `from` lanes get `to` lanes, or with 0 become scalars. */
void resize_vectors(Program *program, unsigned from, unsigned to);
