/* Double-word arithmetic on float or double, and the few other tools that all the maths expansions share.
 *
 * A back end may fuse any fmul with an fadd, so a product whose rounding matters is always an llvm.fma. A
 * GPU's fdiv and sqrt may be approximate, so a quotient is always corrected and sqrt is not used. The sign of
 * a zero is not kept: work on magnitudes. */
#pragma once

#include "fallback/emitter.h"
#include "fallback/maths/constants.h"

/* The sum high + low, where low is within a few ULP of high, or NULL for zero. */
typedef struct {
    Value high, low;
} Wide;

Wide wide(Value x);
Wide wide_constant(Value model, const double parts[2]);
Value wide_round(Emitter *e, Wide x);
Wide wide_choose(Emitter *e, Value condition, Wide if_true, Wide if_false);
Wide wide_negate(Emitter *e, Wide x);
/* `factor` is a power of two, of either sign. */
Wide wide_scale(Emitter *e, Wide x, Value factor);
/* The high part of x is no smaller than that of y, or else is a multiple of its ULP, as zero is. Where the
 * two cancel, the result's low part may be large: normalize it before dividing by it. */
Wide wide_add(Emitter *e, Wide x, Wide y);
Wide wide_subtract(Emitter *e, Wide x, Wide y);
Wide wide_normalize(Emitter *e, Wide x);
Wide wide_multiply(Emitter *e, Wide x, Wide y);
/* 1 / y must be a normal number. */
Wide wide_divide(Emitter *e, Wide x, Wide y);
/* x is zero or normal. */
Wide wide_square_root(Emitter *e, Value x);

/* The series at z, less its leading 1. */
Wide series_tail(Emitter *e, const Series *series, Wide z);
/* x times the series at z. */
Wide series_times(Emitter *e, const Series *series, Wide z, Wide x);

/* An integer, both as a float and as an i32. */
typedef struct {
    Value real, whole;
} Nearest;

/* Rounds x * factor. Beyond 2^22 for float and 2^31 for double the result is arbitrary, but never poison. */
Nearest nearest(Emitter *e, Value x, double factor);

const MathsConstants *constants_of(Value x);
int precision_of(Value x);               /* 24 for float */
Value two_to(Value model, int exponent); /* a constant of the model's type */
Value negate_if(Emitter *e, Value condition, Value x);
