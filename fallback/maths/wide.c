/* Double-word arithmetic, after Dekker (1971). */
#include "fallback/maths/wide.h"

#include <stddef.h>
#include <string.h>

const MathsConstants *constants_of(Value x)
{
    return width_of(type_of(x)) == 32 ? &maths_float : &maths_double;
}

int precision_of(Value x)
{
    return (int)fraction_bits(type_of(x)) + 1;
}

Value two_to(Value model, int exponent)
{
    uint64_t word = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &word, sizeof power);
    return like(model, power);
}

Value negate_if(Emitter *e, Value condition, Value x)
{
    return choose(e, condition, negate(e, x), x);
}

/* Adding 1.5 * 2^(p-1) leaves the integer in the low bits of the sum. */
Nearest nearest(Emitter *e, Value x, double factor)
{
    Value shifter = multiply(e, like(x, 1.5), two_to(x, precision_of(x) - 1));
    Value sum = fused(e, x, like(x, factor), shifter);
    Value whole = resize(e, int_type(e, 32), subtract(e, bits(e, sum), bits(e, shifter)));
    return (Nearest){subtract(e, sum, shifter), whole};
}

Wide wide(Value x)
{
    return (Wide){x, NULL};
}

Wide wide_constant(Value model, const double parts[2])
{
    return (Wide){like(model, parts[0]), like(model, parts[1])};
}

static Value plus(Emitter *e, Value x, Value optional)
{
    return optional ? add(e, x, optional) : x;
}

static Value low_of(Wide x)
{
    return x.low ? x.low : like(x.high, 0);
}

Value wide_round(Emitter *e, Wide x)
{
    return plus(e, x.high, x.low);
}

Wide wide_choose(Emitter *e, Value condition, Wide if_true, Wide if_false)
{
    Value high = choose(e, condition, if_true.high, if_false.high);
    return (Wide){high, choose(e, condition, low_of(if_true), low_of(if_false))};
}

Wide wide_negate(Emitter *e, Wide x)
{
    Value high = negate(e, x.high);
    return (Wide){high, x.low ? negate(e, x.low) : NULL};
}

Wide wide_scale(Emitter *e, Wide x, Value factor)
{
    Value high = multiply(e, x.high, factor);
    return (Wide){high, x.low ? multiply(e, x.low, factor) : NULL};
}

Wide wide_add(Emitter *e, Wide x, Wide y)
{
    Value high = add(e, x.high, y.high);
    Value lost = subtract(e, y.high, subtract(e, high, x.high));
    return (Wide){high, plus(e, plus(e, lost, x.low), y.low)};
}

Wide wide_subtract(Emitter *e, Wide x, Wide y)
{
    return wide_add(e, x, wide_negate(e, y));
}

Wide wide_normalize(Emitter *e, Wide x)
{
    return wide_add(e, wide(x.high), wide(x.low));
}

/* A product that cannot be fused with a later sum. With -0 for +0, LLVM would make it an fmul again. */
static Value rounded_product(Emitter *e, Value x, Value y)
{
    return fused(e, x, y, like(x, 0));
}

Wide wide_multiply(Emitter *e, Wide x, Wide y)
{
    Value high = rounded_product(e, x.high, y.high);
    Value low = fused(e, x.high, y.high, negate(e, high));
    low = x.low ? fused(e, x.low, y.high, low) : low;
    return (Wide){high, y.low ? fused(e, x.high, y.low, low) : low};
}

Wide wide_divide(Emitter *e, Wide x, Wide y)
{
    Value inverse = divide(e, like(y.high, 1), y.high);
    Value quotient = rounded_product(e, x.high, inverse);
    Value opposite = negate(e, quotient);
    Value rest = plus(e, fused(e, opposite, y.high, x.high), x.low);
    rest = y.low ? fused(e, opposite, y.low, rest) : rest;
    return (Wide){quotient, multiply(e, rest, inverse)};
}

/* Newton's iteration for 1 / sqrt(x). Halving and negating the exponent gives a start within 9%. */
Wide wide_square_root(Emitter *e, Value x)
{
    Value word = bits(e, x);
    Value offset = integer(type_of(word), (int64_t)3 * exponent_bias(type_of(x)) << (precision_of(x) - 2));
    Value inverse = from_bits(e, type_of(x), subtract(e, offset, shift_right_by(e, word, 1)));
    Value minus_half = multiply(e, x, like(x, -0.5));
    for (int good_bits = 3; good_bits < precision_of(x) - 8; good_bits *= 2) {
        inverse = multiply(e, inverse, fused(e, multiply(e, minus_half, inverse), inverse, like(x, 1.5)));
    }
    Value root = rounded_product(e, x, inverse);
    Value rest = fused(e, negate(e, root), root, x);
    return (Wide){root, multiply(e, rest, multiply(e, inverse, like(x, 0.5)))};
}

/* Horner's rule, in double words only for the terms that are large enough to need them. */
Wide series_tail(Emitter *e, const Series *series, Wide z)
{
    unsigned i = series->count - 1;
    Wide sum = wide(like(z.high, series->coefficients[i][0]));
    while (i-- > 0) {
        Wide coefficient = wide_constant(z.high, series->coefficients[i]);
        sum = i < series->paired ? wide_add(e, coefficient, wide_multiply(e, z, sum))
                                 : wide(fused(e, sum.high, z.high, coefficient.high));
    }
    return wide_multiply(e, z, sum);
}

Wide series_times(Emitter *e, const Series *series, Wide z, Wide x)
{
    return wide_add(e, x, wide_multiply(e, x, series_tail(e, series, z)));
}
