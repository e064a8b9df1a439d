/* The maths expansions, on float and double. Each is within 1 ULP and has the special cases of C's Annex F.
 * Beside each definition is the worst error measured, rounded up. */
#pragma once

#include "fallback/emitter.h"

/* exponential.c */
Value expand_exp(Emitter *e, Value x);
Value expand_exp2(Emitter *e, Value x);
Value expand_exp10(Emitter *e, Value x);
Value expand_sinh(Emitter *e, Value x);
Value expand_cosh(Emitter *e, Value x);
Value expand_tanh(Emitter *e, Value x);
Value expand_log(Emitter *e, Value x);
Value expand_log2(Emitter *e, Value x);
Value expand_log10(Emitter *e, Value x);
Value expand_pow(Emitter *e, Value x, Value y);
Value expand_powi(Emitter *e, Value x, Value n);

/* trigonometric.c */
Value expand_sin(Emitter *e, Value x);
Value expand_cos(Emitter *e, Value x);
Value expand_tan(Emitter *e, Value x);
Value expand_sincos(Emitter *e, Value x);
Value expand_sincospi(Emitter *e, Value x);

/* inverse.c */
Value expand_asin(Emitter *e, Value x);
Value expand_acos(Emitter *e, Value x);
Value expand_atan(Emitter *e, Value x);
Value expand_atan2(Emitter *e, Value y, Value x);
