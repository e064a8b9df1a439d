/* Operations that are like another: the large patterns are nests of such, as of minima and maxima. For
 * generator/ only. */
#pragma once

#include "generator/build/builder.h"

/* The forms among which an instruction's like are found. May be NULL. */
const GPtrArray *related_list(const Builder *builder, const Instruction *instruction);
/* Of some other operations with the same result, the one whose name is most like the instruction's. May be
 * NULL. */
const Form *related_choose_similar(const Builder *builder, const Instruction *instruction);
