/* Floats of any IEEE format as integers. Nothing built on this uses a floating-point instruction, so it
 * depends neither on the types that a target has nor on how it rounds, flushes or fuses. */
#pragma once

#include "fallback/emitter.h"

typedef enum {
    ROUND_NEAREST_EVEN,
    ROUND_NEAREST_AWAY,
    ROUND_TOWARD_ZERO,
    ROUND_UPWARD,
    ROUND_DOWNWARD,
} Rounding;

/* A float's sign, and its other bits in a word. */
typedef struct {
    Type type;
    Value negative, magnitude;
} Encoded;

/* A finite number: significand * 2^exponent. The exponent is an i32. */
typedef struct {
    Value negative, significand, exponent;
} Scaled;

/* The narrowest of i32, i64, i128, ... that has WIDTH bits. */
Type word_of(Emitter *e, unsigned width);
Value small(Emitter *e, int value); /* an i32 */
Value clamp(Emitter *e, Value x, int low, int high);

/* Magnitudes of a float type. */
Value power_of_two_bits(Emitter *e, Type type, int exponent); /* a normal one */
Value infinity_bits(Emitter *e, Type type);
Value quiet_nan_bits(Emitter *e, Type type);

Encoded decode(Emitter *e, Value x);
Value encode(Emitter *e, Type type, Value negative, Value magnitude);

Value holds_nan(Emitter *e, Encoded x);
Value holds_infinity(Emitter *e, Encoded x);
Value holds_finite(Emitter *e, Encoded x);
/* The magnitude, made quiet if it is a NaN's. */
Value quieted(Emitter *e, Encoded x);

/* An infinity or NaN comes out as a number beyond the largest. */
Scaled unpack(Emitter *e, Encoded x);
/* The same with the leading one in the hidden bit's place. Zero gets an exponent below any other's. */
Scaled unpack_normalized(Emitter *e, Encoded x);

/* The magnitude of X rounded to TYPE, with subnormals and overflow. The significand may be of any word. If it
 * is inexact, its last bit must be set, and it must have at least two bits more than TYPE keeps. */
Value pack(Emitter *e, Type type, Scaled x, Rounding rounding);

/* What to add to X so that clearing the bits of MASK, its lowest, rounds it. */
Value rounding_increment(Emitter *e, Rounding rounding, Value negative, Value x, Value mask);
/* Shifts by any i32 that is not negative, and sets the last bit if a set one was lost. */
Value shift_right_sticky(Emitter *e, Value x, Value amount);
