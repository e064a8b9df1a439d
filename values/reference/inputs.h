/* The operands that a check is run on. */
#pragma once

#include "values/reference/operation.h"

typedef struct Inputs Inputs;

/* Every input if the operands have at most EXHAUSTIVE_WIDTH bits in all; otherwise combinations of
 * special values, then RANDOM_COUNT random ones that depend on SEED alone. */
Inputs *inputs_new(const Check *check, int exhaustive_width, uint64_t random_count, uint32_t seed);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

bool inputs_are_exhaustive(const Inputs *inputs);
/* False after the last. */
bool inputs_next(Inputs *inputs, Bits *operands);

/* VALUE rounded to the format, then moved by a few places at random. */
Bits inputs_near(const Format *format, GRand *random, const mpfr_t value);
/* Of Bits: the values at the format's edges. The more operands there are to combine, the shorter the list. */
GArray *inputs_specials(const Format *format, int operand_count);
Bits inputs_random(const Format *format, GRand *random);
