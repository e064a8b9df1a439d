/* Exponentials, hyperbolic functions, logarithms and powers. */
#include "fallback/maths/functions.h"
#include "fallback/maths/wide.h"

#include <math.h>

/* fraction * 2^exponent */
typedef struct {
    Wide fraction;
    Value exponent;
} Scaled;

/* e^x = 2^n e^r, where r = x - n ln 2 is at most ln 2 / 2. */
static Scaled exponential(Emitter *e, Wide x)
{
    const MathsConstants *c = constants_of(x.high);
    Nearest n = nearest(e, x.high, c->log2_e[0]);
    Value high = fused(e, n.real, like(x.high, -c->ln_2[0]), x.high); /* exact */
    Value low = fused(e, n.real, like(x.high, -c->ln_2[1]), x.low ? x.low : like(x.high, 0));
    Wide r = wide_normalize(e, (Wide){high, low});
    return (Scaled){wide_add(e, wide(like(high, 1)), series_times(e, &c->expm1, r, r)), n.whole};
}

/* Beyond this, e^x is infinite or zero. */
static Value exponential_limit(Value x)
{
    return like(x, (exponent_bias(type_of(x)) + precision_of(x) + 1) * M_LN2);
}

/* 2^n, which must be a normal number. */
static Value power_of_two(Emitter *e, Type type, Value n)
{
    Value field = resize(e, int_type(e, width_of(type)), add(e, n, like(n, exponent_bias(type))));
    return from_bits(e, type, shift_left_by(e, field, fraction_bits(type)));
}

/* x * 2^n in two steps, of which only the second can overflow or round. */
static Value scale(Emitter *e, Value x, Value n)
{
    Value half = shift_right_signed_by(e, n, 1);
    Value partly = multiply(e, x, power_of_two(e, type_of(x), half));
    return multiply(e, partly, power_of_two(e, type_of(x), subtract(e, n, half)));
}

/* Keeps a NaN. */
static Value at_most(Emitter *e, Value x, Value limit)
{
    return choose(e, greater(e, x, limit), limit, x);
}

static Value rounded_exponential(Emitter *e, Wide x)
{
    Scaled power = exponential(e, x);
    Value result = scale(e, wide_round(e, power.fraction), power.exponent);
    Value extreme = choose(e, less(e, x.high, like(result, 0)), like(result, 0), like(result, INFINITY));
    return choose(e, greater(e, absolute(e, x.high), exponential_limit(result)), extreme, result);
}

/* Worst error: 0.76 ULP in float, 0.75 in double. */
Value expand_exp(Emitter *e, Value x)
{
    return rounded_exponential(e, wide(x));
}

/* Worst error: 0.76 ULP in float, 0.75 in double. */
Value expand_exp2(Emitter *e, Value x)
{
    return rounded_exponential(e, wide_multiply(e, wide(x), wide_constant(x, constants_of(x)->ln_2)));
}

/* Worst error: 0.76 ULP in float, 0.75 in double. */
Value expand_exp10(Emitter *e, Value x)
{
    return rounded_exponential(e, wide_multiply(e, wide(x), wide_constant(x, constants_of(x)->ln_10)));
}

/* With e^|x| = 2^n m, (e^|x| + sign e^-|x|) / 2 = 2^(n-1) (m + sign 4^-n / m). */
static Value hyperbolic(Emitter *e, Value x, double sign)
{
    Scaled power = exponential(e, wide(at_most(e, absolute(e, x), exponential_limit(x))));
    Value n = power.exponent;
    Value shift = multiply(e, at_most(e, n, like(n, precision_of(x))), like(n, -2));
    Value weight = multiply(e, power_of_two(e, type_of(x), shift), like(x, sign));
    Wide sum = wide_add(e, power.fraction, wide_divide(e, wide(weight), power.fraction));
    return scale(e, wide_round(e, sum), subtract(e, n, like(n, 1)));
}

/* Completes sinh or tanh. Both round to x near zero, where their formulas cancel too much. */
static Value odd_function(Emitter *e, Value x, Value magnitude)
{
    Value tiny = less(e, absolute(e, x), two_to(x, -precision_of(x) / 2 - 2));
    return choose(e, tiny, x, negate_if(e, is_negative(e, x), magnitude));
}

/* Worst error: 0.52 ULP in float, 0.52 in double. */
Value expand_sinh(Emitter *e, Value x)
{
    return odd_function(e, x, hyperbolic(e, x, -1));
}

/* Worst error: 0.51 ULP in float, 0.51 in double. */
Value expand_cosh(Emitter *e, Value x)
{
    return hyperbolic(e, x, 1);
}

/* With e^2|x| = 2^n m, tanh |x| = (m - 2^-n) / (m + 2^-n). Worst error: 0.52 ULP in float, 0.52 in double. */
Value expand_tanh(Emitter *e, Value x)
{
    Value twice = multiply(e, absolute(e, x), like(x, 2));
    Scaled power = exponential(e, wide(at_most(e, twice, like(x, precision_of(x)))));
    Wide unit = wide(power_of_two(e, type_of(x), negate(e, power.exponent)));
    Wide difference = wide_subtract(e, power.fraction, unit);
    return odd_function(e, x, wide_round(e, wide_divide(e, difference, wide_add(e, power.fraction, unit))));
}

/* For a finite x = 2^n m > 0 with m within sqrt 2 of 1, ln x = n ln 2 + 2 atanh((m - 1) / (m + 1)). */
static Wide logarithm(Emitter *e, Value x, const Series *atanh_series)
{
    const MathsConstants *c = constants_of(x);
    Type type = type_of(x);
    int p = precision_of(x);
    Value subnormal = less(e, x, two_to(x, 1 - exponent_bias(type)));
    Value word = bits(e, choose(e, subnormal, multiply(e, x, two_to(x, p)), x));
    Value exponent = shift_right_signed_by(e, subtract(e, word, bits(e, like(x, c->sqrt_half))), p - 1);
    Value m = from_bits(e, type, subtract(e, word, shift_left_by(e, exponent, p - 1)));
    Value n = resize(e, int_type(e, 32), exponent);
    n = from_signed(e, type, choose(e, subnormal, subtract(e, n, like(n, p)), n));

    Wide excess = wide(subtract(e, m, like(x, 1)));
    Wide s = wide_divide(e, excess, wide_add(e, wide(like(x, 2)), excess));
    Wide ln_m = wide_scale(e, series_times(e, atanh_series, wide_multiply(e, s, s), s), like(x, 2));
    return wide_add(e, wide_multiply(e, wide(n), wide_constant(x, c->ln_2)), ln_m);
}

/* The logarithm of x, given what it is for a finite x > 0. */
static Value any_logarithm(Emitter *e, Value x, Value ordinary)
{
    Value result = choose(e, less(e, x, like(x, INFINITY)), ordinary, add(e, x, x));
    result = choose(e, is_zero(e, x), like(x, -INFINITY), result);
    return choose(e, less(e, x, like(x, 0)), like(x, NAN), result);
}

static Value scaled_logarithm(Emitter *e, Value x, const double factor[2])
{
    Wide ln = logarithm(e, x, &constants_of(x)->atanh);
    return any_logarithm(e, x, wide_round(e, wide_multiply(e, ln, wide_constant(x, factor))));
}

/* Worst error: 0.52 ULP in float, 0.52 in double. */
Value expand_log(Emitter *e, Value x)
{
    return any_logarithm(e, x, wide_round(e, logarithm(e, x, &constants_of(x)->atanh)));
}

/* Worst error: 0.53 ULP in float, 0.52 in double. */
Value expand_log2(Emitter *e, Value x)
{
    return scaled_logarithm(e, x, constants_of(x)->log2_e);
}

/* Worst error: 0.52 ULP in float, 0.52 in double. */
Value expand_log10(Emitter *e, Value x)
{
    return scaled_logarithm(e, x, constants_of(x)->log10_e);
}

/* e^(y ln |x|), negated for an odd power of a negative x. */
static Value power(Emitter *e, Value x, Wide y, Value odd)
{
    Value base = absolute(e, x);
    Wide ln = logarithm(e, base, &constants_of(x)->atanh_for_pow);
    ln.high = any_logarithm(e, base, ln.high);
    Value magnitude = rounded_exponential(e, wide_multiply(e, y, ln));
    Value result = negate_if(e, bit_and(e, is_negative(e, x), odd), magnitude);
    return choose(e, is_zero(e, y.high), like(x, 1), result);
}

/* For x >= 0; true of infinity. */
static Value is_whole(Emitter *e, Value x)
{
    Value shifter = two_to(x, precision_of(x) - 1);
    Value rounded = subtract(e, add(e, x, shifter), shifter);
    return bit_or(e, greater_equal(e, x, shifter), equal(e, rounded, x));
}

/* Worst error: 0.76 ULP in float, 0.75 in double. */
Value expand_pow(Emitter *e, Value x, Value y)
{
    Value size = absolute(e, y);
    Value infinity = like(x, INFINITY);
    Value whole = is_whole(e, size);
    Value odd = bit_and(e, whole, bit_not(e, is_whole(e, multiply(e, size, like(x, 0.5)))));
    Value result = power(e, x, wide(y), odd);

    Value finite_negative = bit_and(e, less(e, x, like(x, 0)), greater(e, x, negate(e, infinity)));
    result = choose(e, bit_and(e, finite_negative, bit_not(e, whole)), like(x, NAN), result);
    Value base = choose(e, equal(e, size, infinity), absolute(e, x), x);
    return choose(e, equal(e, base, like(x, 1)), like(x, 1), result);
}

/* Repeated squaring would lose up to n ULP. Worst error: 0.76 ULP in float, 0.75 in double. */
Value expand_powi(Emitter *e, Value x, Value n)
{
    if (width_of(type_of(n)) < 32) {
        n = resize_signed(e, int_type(e, 32), n);
    }
    /* Both parts convert exactly, unless n is so large that the result is 0, 1 or infinity. */
    Value low = bit_and(e, n, like(n, 0xffff));
    Wide y = wide(from_signed(e, type_of(x), subtract(e, n, low)));
    y = wide_add(e, y, wide(from_signed(e, type_of(x), resize(e, int_type(e, 32), low))));
    return power(e, x, y, is_nonzero(e, bit_and(e, n, like(n, 1))));
}
