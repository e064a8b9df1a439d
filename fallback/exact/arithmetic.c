/* IEEE 754 arithmetic in software, rounding to nearest. A result that is NaN is the default quiet one. */
#include "fallback/exact/exact.h"

/* Room for a sum to lose its leading bit and still have a rounding bit and a sticky one. */
enum {
    GUARD_BITS = 3
};

/* What a result is if it is not an ordinary number. */
typedef struct {
    Value nan, infinite;
} Special;

static Value either(Emitter *e, Value (*test)(Emitter *, Encoded), Encoded x, Encoded y)
{
    Value first = test(e, x);
    return bit_or(e, first, test(e, y));
}

static Value both(Emitter *e, Value (*test)(Emitter *, Encoded), Encoded x, Encoded y)
{
    Value first = test(e, x);
    return bit_and(e, first, test(e, y));
}

static Value holds_zero(Emitter *e, Encoded x)
{
    return is_zero(e, x.magnitude);
}

static Value finish(Emitter *e, Type type, Scaled number, Special special)
{
    Value magnitude = pack(e, type, number, ROUND_NEAREST_EVEN);
    magnitude = choose(e, special.infinite, infinity_bits(e, type), magnitude);
    magnitude = choose(e, special.nan, quiet_nan_bits(e, type), magnitude);
    return encode(e, type, bit_and(e, number.negative, bit_not(e, special.nan)), magnitude);
}

static Scaled widened(Emitter *e, Scaled x, Type word, unsigned shift)
{
    x.significand = shift_left_by(e, resize(e, word, x.significand), shift);
    x.exponent = subtract(e, x.exponent, small(e, (int)shift));
    return x;
}

/* The significand in two's complement at an exponent that is no lower. */
static Value aligned(Emitter *e, Scaled x, Value exponent)
{
    Value shifted = shift_right_sticky(e, x.significand, subtract(e, exponent, x.exponent));
    return choose(e, x.negative, negate(e, shifted), shifted);
}

/* The terms end in GUARD_BITS zeros, and their leading ones, unless subnormal, are at most a place apart. */
static Scaled sum(Emitter *e, Scaled x, Scaled y)
{
    Value exponent = choose(e, greater(e, x.exponent, y.exponent), x.exponent, y.exponent);
    Value first = aligned(e, x, exponent);
    Value total = add(e, first, aligned(e, y, exponent));
    Value negative = is_negative(e, total);
    Value significand = choose(e, negative, negate(e, total), total);
    return (Scaled){bit_or(e, negative, bit_and(e, x.negative, y.negative)), significand, exponent};
}

/* X + Y, where X may stand for an infinity or NaN as SPECIAL says, and Y for the encoded LAST. */
static Value finish_sum(Emitter *e, Scaled x, Special special, Scaled y, Encoded last)
{
    Scaled total = sum(e, x, y);
    Value infinite = holds_infinity(e, last);
    total.negative = choose(e, special.infinite, x.negative, choose(e, infinite, y.negative, total.negative));
    Value opposite = bit_xor(e, x.negative, y.negative);
    Value cancel = bit_and(e, opposite, bit_and(e, special.infinite, infinite));
    special.nan = bit_or(e, special.nan, bit_or(e, cancel, holds_nan(e, last)));
    special.infinite = bit_or(e, special.infinite, infinite);
    return finish(e, last.type, total, special);
}

static Value add_encoded(Emitter *e, Encoded a, Encoded b)
{
    Type word = type_of(a.magnitude);
    Scaled x = widened(e, unpack(e, a), word, GUARD_BITS);
    Scaled y = widened(e, unpack(e, b), word, GUARD_BITS);
    Value nan = holds_nan(e, a);
    return finish_sum(e, x, (Special){nan, holds_infinity(e, a)}, y, b);
}

Value exact_fadd(Emitter *e, Value x, Value y)
{
    Encoded a = decode(e, x);
    return add_encoded(e, a, decode(e, y));
}

Value exact_fsub(Emitter *e, Value x, Value y)
{
    Encoded a = decode(e, x);
    Encoded b = decode(e, y);
    b.negative = bit_not(e, b.negative);
    return add_encoded(e, a, b);
}

/* Exact, in a word twice as wide as the type. */
static Scaled product(Emitter *e, Encoded a, Encoded b, Special *special)
{
    special->infinite = either(e, holds_infinity, a, b);
    Value undefined = bit_and(e, special->infinite, either(e, holds_zero, a, b));
    special->nan = bit_or(e, undefined, either(e, holds_nan, a, b));

    Type word = word_of(e, 2 * width_of(a.type));
    Scaled x = widened(e, unpack_normalized(e, a), word, 0);
    Scaled y = widened(e, unpack_normalized(e, b), word, 0);
    x.negative = bit_xor(e, x.negative, y.negative);
    x.significand = multiply(e, x.significand, y.significand);
    x.exponent = add(e, x.exponent, y.exponent);
    return x;
}

Value exact_fmul(Emitter *e, Value x, Value y)
{
    Encoded a = decode(e, x);
    Special special;
    Scaled number = product(e, a, decode(e, y), &special);
    /* Rounding is cheaper in one word. */
    Value surplus = small(e, (int)fraction_bits(a.type) - GUARD_BITS);
    number.significand = resize(e, type_of(a.magnitude), shift_right_sticky(e, number.significand, surplus));
    number.exponent = add(e, number.exponent, surplus);
    return finish(e, a.type, number, special);
}

Value exact_fma(Emitter *e, Value x, Value y, Value z)
{
    Encoded a = decode(e, x);
    Special special;
    Scaled first = product(e, a, decode(e, y), &special);
    Type word = type_of(first.significand);
    first = widened(e, first, word, GUARD_BITS);
    Encoded c = decode(e, z);
    Scaled second = widened(e, unpack_normalized(e, c), word, fraction_bits(c.type) + 1 + GUARD_BITS);
    return finish_sum(e, first, special, second, c);
}

/* One step of long division: takes the divisor from *REST if it fits, and says whether it did. */
static Value take(Emitter *e, Value *rest, Value divisor)
{
    Value fits = above_equal(e, *rest, divisor);
    *rest = choose(e, fits, subtract(e, *rest, divisor), *rest);
    return fits;
}

static Value append_bit(Emitter *e, Value digits, Value bit)
{
    Value shifted = shift_left_by(e, digits, 1);
    return bit_or(e, shifted, resize(e, type_of(digits), bit));
}

static void count_down(Emitter *e, const Loop *loop, Value counter)
{
    Value next = subtract(e, counter, small(e, 1));
    loop_update(e, counter, next);
    loop_while(e, loop, greater(e, next, small(e, 0)));
}

/* STEPS bits of X / Y, but at least the first, the units; X is below 2Y. *REST is what remains, scaled up. */
static Value long_division(Emitter *e, Value x, Value y, Value steps, Value *rest)
{
    Loop loop = loop_begin(e);
    Value counter = loop_variable(e, &loop, steps);
    Value dividend = loop_variable(e, &loop, x);
    Value digits = loop_variable(e, &loop, like(x, 0));
    *rest = dividend;
    Value quotient = append_bit(e, digits, take(e, rest, y));
    loop_update(e, digits, quotient);
    loop_update(e, dividend, shift_left_by(e, *rest, 1));
    count_down(e, &loop, counter);
    return quotient;
}

Value exact_fdiv(Emitter *e, Value x, Value y)
{
    Encoded a = decode(e, x);
    Encoded b = decode(e, y);
    Scaled top = unpack_normalized(e, a);
    Scaled bottom = unpack_normalized(e, b);
    Value steps = small(e, (int)fraction_bits(a.type) + GUARD_BITS);
    Value rest = NULL;
    Value digits = long_division(e, top.significand, bottom.significand, steps, &rest);
    digits = append_bit(e, digits, is_nonzero(e, rest));

    Scaled quotient = {.negative = bit_xor(e, a.negative, b.negative)};
    quotient.significand = choose(e, holds_infinity(e, b), like(digits, 0), digits);
    quotient.exponent = subtract(e, subtract(e, top.exponent, bottom.exponent), steps);
    Special special = {either(e, holds_nan, a, b), holds_infinity(e, a)};
    special.nan = bit_or(e, special.nan, both(e, holds_zero, a, b));
    special.nan = bit_or(e, special.nan, both(e, holds_infinity, a, b));
    special.infinite = bit_or(e, special.infinite, holds_zero(e, b));
    return finish(e, a.type, quotient, special);
}

/* One step for each binade between the operands. */
Value exact_frem(Emitter *e, Value x, Value y)
{
    Encoded a = decode(e, x);
    Encoded b = decode(e, y);
    Value undefined = bit_not(e, holds_finite(e, a));
    undefined = bit_or(e, undefined, holds_nan(e, b));
    undefined = bit_or(e, undefined, holds_zero(e, b));
    Value unchanged = below(e, a.magnitude, b.magnitude);

    Scaled top = unpack_normalized(e, a);
    Scaled bottom = unpack_normalized(e, b);
    Value steps = add(e, subtract(e, top.exponent, bottom.exponent), small(e, 1));
    steps = choose(e, undefined, small(e, 1), steps);
    Scaled rest = {a.negative, NULL, NULL};
    long_division(e, top.significand, bottom.significand, steps, &rest.significand);
    rest.significand = choose(e, unchanged, top.significand, rest.significand);
    rest.exponent = choose(e, unchanged, top.exponent, bottom.exponent);
    return finish(e, a.type, rest, (Special){undefined, truth(e, false)});
}

/* Digit by digit. With r the root so far, the next bit is one if 2r + 1/2 can be taken from the rest; both
 * are kept scaled so that the bit being tried is a whole number. */
Value exact_sqrt(Emitter *e, Value x)
{
    Encoded a = decode(e, x);
    Scaled number = unpack_normalized(e, a);
    int fraction = (int)fraction_bits(a.type);
    Value scale = add(e, number.exponent, small(e, fraction));
    Value odd = bit_and(e, scale, small(e, 1));
    Value radicand = shift_left(e, number.significand, add(e, odd, small(e, 1)));

    Loop loop = loop_begin(e);
    Value counter = loop_variable(e, &loop, small(e, fraction + 2));
    Value remainder = loop_variable(e, &loop, radicand);
    Value twice_root = loop_variable(e, &loop, like(radicand, 0));
    Value bit = loop_variable(e, &loop, single_bit(type_of(radicand), fraction + 1));
    Value rest = remainder;
    Value trial = add(e, twice_root, bit);
    Value fits = take(e, &rest, trial);
    Value digits = choose(e, fits, add(e, trial, bit), twice_root);
    loop_update(e, twice_root, digits);
    loop_update(e, remainder, shift_left_by(e, rest, 1));
    loop_update(e, bit, shift_right_by(e, bit, 1));
    count_down(e, &loop, counter);

    number.significand = bit_or(e, digits, resize(e, type_of(digits), is_nonzero(e, rest)));
    number.exponent = subtract(e, shift_right_signed_by(e, scale, 1), small(e, fraction + 2));
    Value nan = bit_and(e, a.negative, is_nonzero(e, a.magnitude));
    nan = bit_or(e, nan, holds_nan(e, a));
    return finish(e, a.type, number, (Special){nan, holds_infinity(e, a)});
}
