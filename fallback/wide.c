/* Schoolbook multiplication and restoring division. */
#include "fallback/wide.h"

static Value high_by_halves(Emitter *e, Value x, Value y)
{
    unsigned half = width_of(type_of(x)) / 2;
    Value mask = low_bits(type_of(x), half);
    Value x0 = bit_and(e, x, mask);
    Value x1 = shift_right_by(e, x, half);
    Value y0 = bit_and(e, y, mask);
    Value y1 = shift_right_by(e, y, half);
    /* The carry is read off the low product, not summed: opt would make a double-width mul of the usual sum.
     */
    Value first = add(e, multiply(e, x1, y0), shift_right_by(e, multiply(e, x0, y0), half));
    Value second = multiply(e, x0, y1);
    Value carry = below(e, shift_right_by(e, multiply(e, x, y), half), bit_and(e, second, mask));
    Value crossed = add(e, shift_right_by(e, first, half), shift_right_by(e, second, half));
    return add(e, add(e, multiply(e, x1, y1), crossed), resize(e, type_of(x), carry));
}

static Value unsigned_high(Emitter *e, Value x, Value y)
{
    Type type = type_of(x);
    unsigned width = width_of(type);
    Type work = int_type(e, width <= 32 ? 32 : (width + 63) / 64 * 64);
    x = resize(e, work, x);
    y = resize(e, work, y);
    return resize(e, type, high_by_halves(e, shift_left_by(e, x, width_of(work) - width), y));
}

Wide full_product(Emitter *e, Value x, Value y, bool is_signed)
{
    Value high = unsigned_high(e, x, y);
    if (is_signed) {
        high = subtract(e, high, choose(e, is_negative(e, x), y, like(x, 0)));
        high = subtract(e, high, choose(e, is_negative(e, y), x, like(x, 0)));
    }
    return (Wide){high, multiply(e, x, y)};
}

static Value divide_bit_by_bit(Emitter *e, Value *parameters, const void *wants_remainder)
{
    Value divisor = parameters[2];
    Type type = type_of(divisor);
    Loop loop = loop_begin(e);
    Value left = loop_variable(e, &loop, integer(int_type(e, 32), width_of(type)));
    Value high = loop_variable(e, &loop, parameters[0]);
    /* The quotient's bits enter at the bottom as the dividend's leave at the top. */
    Value low = loop_variable(e, &loop, parameters[1]);

    Value partial = add(e, add(e, high, high), resize(e, type, is_negative(e, low)));
    Value fits = bit_or(e, is_negative(e, high), above_equal(e, partial, divisor));
    Value remainder = choose(e, fits, subtract(e, partial, divisor), partial);
    Value quotient = add(e, add(e, low, low), resize(e, type, fits));
    Value next = subtract(e, left, like(left, 1));

    loop_update(e, left, next);
    loop_update(e, high, remainder);
    loop_update(e, low, quotient);
    loop_while(e, &loop, is_nonzero(e, next));
    return *(const bool *)wants_remainder ? remainder : quotient;
}

Value long_division(Emitter *e, Value high, Value low, Value divisor, bool remainder)
{
    return outline(e, remainder ? "remainder" : "quotient", type_of(low), (Value[]){high, low, divisor}, 3,
                   divide_bit_by_bit, &remainder);
}
