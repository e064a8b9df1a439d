/* Takes floats apart and rounds them back together. Every shift is kept in range, even in a branch of a
 * select that is not taken, so that no poison can reach a condition. */
#include "fallback/exact/encoding.h"

Type word_of(Emitter *e, unsigned width)
{
    unsigned size = 32;
    while (size < width) {
        size *= 2;
    }
    return int_type(e, size);
}

Value small(Emitter *e, int value)
{
    return integer(int_type(e, 32), value);
}

Value clamp(Emitter *e, Value x, int low, int high)
{
    Value raised = choose(e, less(e, x, like(x, low)), like(x, low), x);
    return choose(e, greater(e, raised, like(x, high)), like(x, high), raised);
}

Value power_of_two_bits(Emitter *e, Type type, int exponent)
{
    Value biased = integer(word_of(e, width_of(type)), exponent + exponent_bias(type));
    return shift_left_by(e, biased, fraction_bits(type));
}

Value infinity_bits(Emitter *e, Type type)
{
    return power_of_two_bits(e, type, exponent_bias(type) + 1);
}

Value quiet_nan_bits(Emitter *e, Type type)
{
    return bit_range(word_of(e, width_of(type)), fraction_bits(type) - 1, exponent_bits(type) + 1);
}

/* X itself, by a road that opt cannot follow: an odd square is 1 modulo 8, so this adds 0. */
static Value disguised(Emitter *e, Value x)
{
    Value low = resize(e, int_type(e, 32), x);
    Value square = multiply(e, low, low);
    Value zero = bit_and(e, bit_and(e, square, shift_left_by(e, low, 2)), small(e, 4));
    return add(e, x, resize(e, type_of(x), zero));
}

/* Given the plain bits, opt would rebuild the very copysign, fabs or fcmp that the target lacks. */
Encoded decode(Emitter *e, Value x)
{
    unsigned top = width_of(type_of(x)) - 1;
    Value word = disguised(e, resize(e, word_of(e, top + 1), bits(e, x)));
    Value negative = is_nonzero(e, bit_and(e, word, single_bit(type_of(word), top)));
    return (Encoded){type_of(x), negative, bit_and(e, word, low_bits(type_of(word), top))};
}

Value encode(Emitter *e, Type type, Value negative, Value magnitude)
{
    Value sign = shift_left_by(e, resize(e, type_of(magnitude), negative), width_of(type) - 1);
    return from_bits(e, type, resize(e, int_type(e, width_of(type)), bit_or(e, magnitude, sign)));
}

Value holds_nan(Emitter *e, Encoded x)
{
    return above(e, x.magnitude, infinity_bits(e, x.type));
}

Value holds_infinity(Emitter *e, Encoded x)
{
    return equal(e, x.magnitude, infinity_bits(e, x.type));
}

Value holds_finite(Emitter *e, Encoded x)
{
    return below(e, x.magnitude, infinity_bits(e, x.type));
}

Value quieted(Emitter *e, Encoded x)
{
    Value quiet = bit_or(e, x.magnitude, quiet_nan_bits(e, x.type));
    return choose(e, holds_nan(e, x), quiet, x.magnitude);
}

Scaled unpack(Emitter *e, Encoded x)
{
    unsigned fraction = fraction_bits(x.type);
    Value biased = resize(e, int_type(e, 32), shift_right_by(e, x.magnitude, fraction));
    Value above_least = subtract(e, biased, resize(e, type_of(biased), is_nonzero(e, biased)));
    Value excess = shift_left_by(e, resize(e, type_of(x.magnitude), above_least), fraction);
    Value significand = subtract(e, x.magnitude, excess);
    return (Scaled){x.negative, significand,
                    add(e, above_least, small(e, 1 - exponent_bias(x.type) - (int)fraction))};
}

/* Counts one too few for zero, which keeps a shift by the result in range. */
static Value normalizing_shift(Emitter *e, Value x)
{
    return resize(e, int_type(e, 32), leading_zeros(e, bit_or(e, x, like(x, 1))));
}

Scaled unpack_normalized(Emitter *e, Encoded x)
{
    Scaled number = unpack(e, x);
    int spare = (int)(width_of(type_of(x.magnitude)) - fraction_bits(x.type)) - 1;
    Value shift = subtract(e, normalizing_shift(e, number.significand), small(e, spare));
    Value exponent = subtract(e, number.exponent, shift);
    number.significand = shift_left(e, number.significand, shift);
    number.exponent = choose(e, is_zero(e, x.magnitude), small(e, -(1 << 20)), exponent);
    return number;
}

Value shift_right_sticky(Emitter *e, Value x, Value amount)
{
    amount = clamp(e, amount, 0, (int)width_of(type_of(x)) - 1);
    Value kept = shift_right(e, x, amount);
    Value lost = not_equal(e, shift_left(e, kept, amount), x);
    return bit_or(e, kept, resize(e, type_of(x), lost));
}

Value rounding_increment(Emitter *e, Rounding rounding, Value negative, Value x, Value mask)
{
    Value zero = like(x, 0);
    switch (rounding) {
    case ROUND_NEAREST_EVEN: {
        Value odd = is_nonzero(e, bit_and(e, x, add(e, mask, like(x, 1))));
        Value almost_half = shift_right_by(e, mask, 1);
        return choose(e, odd, subtract(e, mask, almost_half), almost_half);
    }
    case ROUND_NEAREST_AWAY:
        return subtract(e, mask, shift_right_by(e, mask, 1));
    case ROUND_UPWARD:
        return choose(e, negative, zero, mask);
    case ROUND_DOWNWARD:
        return choose(e, negative, mask, zero);
    case ROUND_TOWARD_ZERO:
        break;
    }
    return zero;
}

/* Whether a number too large for its type stops at the largest finite one. */
static Value rounds_inward(Emitter *e, Rounding rounding, Value negative)
{
    if (rounding == ROUND_UPWARD || rounding == ROUND_DOWNWARD) {
        return rounding == ROUND_UPWARD ? negative : bit_not(e, negative);
    }
    return truth(e, rounding == ROUND_TOWARD_ZERO);
}

Value pack(Emitter *e, Type type, Scaled x, Rounding rounding)
{
    Type word = word_of(e, width_of(type));
    int width = (int)width_of(word);
    int fraction = (int)fraction_bits(type);
    if (width_of(type_of(x.significand)) < width_of(word)) {
        x.significand = resize(e, word, x.significand);
    }
    int source_width = (int)width_of(type_of(x.significand));

    /* The leading one goes to the word's second bit, which leaves the first for a carry. */
    Value shift = normalizing_shift(e, x.significand);
    Value top = shift_left(e, x.significand, shift);
    top = resize(e, word, shift_right_sticky(e, top, small(e, source_width - width + 1)));
    Value above_least =
        add(e, subtract(e, x.exponent, shift), small(e, source_width - 2 + exponent_bias(type)));
    top = shift_right_sticky(e, top, negate(e, above_least));

    /* The hidden bit, and any carry out of it, add themselves to the exponent. */
    int dropped = width - 2 - fraction;
    top = add(e, top, rounding_increment(e, rounding, x.negative, top, low_bits(word, dropped)));
    Value field = resize(e, word, clamp(e, above_least, 0, 2 * exponent_bias(type)));
    field = shift_left_by(e, field, fraction);
    Value magnitude = add(e, field, shift_right_by(e, top, dropped));

    Value limit =
        subtract(e, infinity_bits(e, type), resize(e, word, rounds_inward(e, rounding, x.negative)));
    magnitude = choose(e, above(e, magnitude, limit), limit, magnitude);
    return choose(e, is_zero(e, x.significand), like(magnitude, 0), magnitude);
}
