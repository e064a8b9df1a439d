/* Whether an expansion does no worse than the original on operands that are poison or undef. */
#pragma once

#include "values/accuracy/measure.h"

/* As measure(), for one variant that the seed picks. */
void refinement_measure(const Check *check, const ValuesOptions *options, Measurement *out);
