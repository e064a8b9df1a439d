/* The expansions that table.c lists. Each takes any IEEE format, and is exact or correctly rounded. */
#pragma once

#include "fallback/exact/encoding.h"

#include <stddef.h>

/* order.c: signs, classes and comparisons */
Value exact_copysign(Emitter *e, Value x, Value y);
Value exact_fabs(Emitter *e, Value x);
Value exact_fneg(Emitter *e, Value x);
Value exact_minimum(Emitter *e, Value x, Value y);
Value exact_maximum(Emitter *e, Value x, Value y);
Value exact_minimumnum(Emitter *e, Value x, Value y);
Value exact_maximumnum(Emitter *e, Value x, Value y);
Value exact_fcmp(Emitter *e, Value x, Value y);
Value exact_is_fpclass(Emitter *e, Value x, Value mask);

/* subnormal.c */
Value exact_canonicalize(Emitter *e, Value x);

/* parts.c: whole parts, fractions and exponents */
Value exact_trunc(Emitter *e, Value x);
Value exact_floor(Emitter *e, Value x);
Value exact_ceil(Emitter *e, Value x);
Value exact_round(Emitter *e, Value x);
Value exact_roundeven(Emitter *e, Value x);
Value exact_modf(Emitter *e, Value x);
Value exact_frexp(Emitter *e, Value x);
Value exact_ldexp(Emitter *e, Value x, Value exponent);

/* convert.c */
Value exact_resize(Emitter *e, Value x);
Value exact_fptrunc_round(Emitter *e, Value x, Value mode);
Value exact_bfloat_to_float(Emitter *e, Value x);
Value exact_float_to_bfloat(Emitter *e, Value x);
Value exact_fptosi(Emitter *e, Value x);
Value exact_fptoui(Emitter *e, Value x);
Value exact_fptosi_sat(Emitter *e, Value x);
Value exact_fptoui_sat(Emitter *e, Value x);
Value exact_lround(Emitter *e, Value x);
Value exact_lrint(Emitter *e, Value x);
Value exact_sitofp(Emitter *e, Value x);
Value exact_uitofp(Emitter *e, Value x);

/* arithmetic.c; those that loop must be outlined */
Value exact_fadd(Emitter *e, Value x, Value y);
Value exact_fsub(Emitter *e, Value x, Value y);
Value exact_fmul(Emitter *e, Value x, Value y);
Value exact_fma(Emitter *e, Value x, Value y, Value z);
Value exact_fdiv(Emitter *e, Value x, Value y);
Value exact_frem(Emitter *e, Value x, Value y);
Value exact_sqrt(Emitter *e, Value x);
