/* Sine, cosine and tangent. */
#include "fallback/maths/functions.h"
#include "fallback/maths/wide.h"

#include <math.h>
#include <stddef.h>

/* quadrant * pi/2 + rest, with |rest| at most pi/4. Only the two low bits of the quadrant count. */
typedef struct {
    Value quadrant;
    Wide rest;
} Angle;

/* Cody and Waite's reduction, with pi/2 in three parts. */
static Angle reduce_small(Emitter *e, Value x)
{
    const MathsConstants *c = constants_of(x);
    Nearest n = nearest(e, x, c->two_by_pi);
    Value rough = fused(e, n.real, like(x, -c->half_pi[0]), x); /* exact */
    Wide excess = wide_multiply(e, wide(n.real), wide_constant(x, c->half_pi + 1));
    return (Angle){n.whole, wide_normalize(e, wide_subtract(e, wide(rough), excess))};
}

/* A limb is half as wide as the format, so that a word holds a product of two and its carries. */
enum {
    LIMBS = 6,
    LIMBS_KEPT = 4 /* the nearest double to a multiple of pi/2 cancels 61 bits, the nearest float 29 */
};

/* The bits of 2/pi from bit `start` of its table on, least significant limb first. */
static void window_of_two_over_pi(Emitter *e, Value x, Value start, Value limbs[LIMBS])
{
    const MathsConstants *c = constants_of(x);
    unsigned width = width_of(type_of(x));
    Type type = int_type(e, width);
    Value first = divide(e, start, like(start, width));
    Value shift = bit_and(e, start, like(start, width - 1));
    Value opposite = subtract(e, like(start, width - 1), shift);
    Value words[LIMBS / 2 + 1];
    for (unsigned i = 0; i < COUNT(words); i++) {
        words[i] = table_entry(e, width == 32 ? "two_over_pi_32" : "two_over_pi_64", type, c->two_over_pi,
                               c->two_over_pi_count, add(e, first, like(first, i)));
    }
    for (unsigned i = 0; i < LIMBS / 2; i++) {
        Value carried = shift_right(e, shift_right_by(e, words[i + 1], 1), opposite);
        Value word = bit_or(e, shift_left(e, words[i], shift), carried);
        limbs[LIMBS - 1 - 2 * i] = shift_right_by(e, word, width / 2);
        limbs[LIMBS - 2 - 2 * i] = bit_and(e, word, low_bits(type, width / 2));
    }
}

/* x * 2/pi modulo 4, in fixed point, least significant limb first. With x = m 2^k for an integer m, the bits
 * of 2/pi above 2^(1-k) only add multiples of 4. */
static void count_quadrants(Emitter *e, Value x, Value product[LIMBS])
{
    Value word = bits(e, x);
    Type type = type_of(word);
    int width = (int)width_of(type), point = precision_of(x) - 1;
    Value field = resize(e, int_type(e, 32), shift_right_by(e, word, point));
    Value window[LIMBS];
    window_of_two_over_pi(e, x, add(e, field, like(field, width - 2 - exponent_bias(type_of(x)) - point)),
                          window);

    Value m = bit_or(e, bit_and(e, word, low_bits(type, point)), single_bit(type, point));
    Value mask = low_bits(type, width / 2);
    for (int j = 0; j < 2; j++) {
        Value factor = j ? shift_right_by(e, m, width / 2) : bit_and(e, m, mask);
        Value sum = NULL;
        for (int i = j; i < LIMBS; i++) {
            Value term = multiply(e, factor, window[i - j]);
            term = j ? add(e, term, product[i]) : term;
            sum = sum ? add(e, term, shift_right_by(e, sum, width / 2)) : term;
            product[i] = bit_and(e, sum, mask);
        }
    }
}

/* Payne and Hanek's reduction. */
static Angle reduce_large(Emitter *e, Value x)
{
    Value product[LIMBS];
    count_quadrants(e, x, product);

    Type i32 = int_type(e, 32);
    int limb_bits = (int)width_of(type_of(x)) / 2, point = limb_bits - 2;
    Value top = resize(e, i32, product[LIMBS - 1]);
    Value quadrant = shift_right_by(e, add(e, top, single_bit(i32, point - 1)), point);
    top = from_signed(e, type_of(x), subtract(e, top, shift_left_by(e, quadrant, point)));
    Wide fraction = wide(multiply(e, top, two_to(x, -point)));
    for (int i = 1; i < LIMBS_KEPT; i++) {
        Value limb = from_unsigned(e, type_of(x), resize(e, i32, product[LIMBS - 1 - i]));
        fraction = wide_add(e, fraction, wide(multiply(e, limb, two_to(x, -point - i * limb_bits))));
    }
    return (Angle){quadrant, wide_multiply(e, fraction, wide_constant(x, constants_of(x)->half_pi))};
}

/* Reduces |x|. Infinity and NaN take the short way, and leave a NaN. */
static Angle reduce(Emitter *e, Value x)
{
    Value size = absolute(e, x);
    Angle small = reduce_small(e, size);
    Value finite = less(e, size, like(x, INFINITY));
    Guard guard = guard_begin(e, bit_and(e, finite, greater(e, size, two_to(x, precision_of(x) / 2))));
    Angle large = reduce_large(e, size);
    guard_end(e, &guard);
    Value quadrant = guard_value(e, &guard, large.quadrant, small.quadrant);
    Value high = guard_value(e, &guard, large.rest.high, small.rest.high);
    return (Angle){quadrant, {high, guard_value(e, &guard, large.rest.low, small.rest.low)}};
}

typedef struct {
    Wide sine, cosine;
} Point;

static Point point_at(Emitter *e, Wide angle)
{
    const MathsConstants *c = constants_of(angle.high);
    Wide square = wide_multiply(e, angle, angle);
    Wide sine = series_times(e, &c->sin, square, angle);
    return (Point){sine, wide_add(e, wide(like(angle.high, 1)), series_tail(e, &c->cos, square))};
}

static Value has_bit(Emitter *e, Value quadrant, int bit)
{
    return is_nonzero(e, bit_and(e, quadrant, like(quadrant, bit)));
}

/* The sine of an angle so many quadrants beyond the point. */
static Value sine_beyond(Emitter *e, Point point, Value quadrant)
{
    Value cosine = wide_round(e, point.cosine);
    Value size = choose(e, has_bit(e, quadrant, 1), cosine, wide_round(e, point.sine));
    return negate_if(e, has_bit(e, quadrant, 2), size);
}

static Value cosine_beyond(Emitter *e, Point point, Value quadrant)
{
    return sine_beyond(e, point, add(e, quadrant, like(quadrant, 1)));
}

/* Worst error: 0.57 ULP in float, 0.56 in double. */
Value expand_sin(Emitter *e, Value x)
{
    Angle angle = reduce(e, x);
    Value sine = sine_beyond(e, point_at(e, angle.rest), angle.quadrant);
    return negate_if(e, is_negative(e, x), sine);
}

/* Worst error: 0.57 ULP in float, 0.56 in double. */
Value expand_cos(Emitter *e, Value x)
{
    Angle angle = reduce(e, x);
    return cosine_beyond(e, point_at(e, angle.rest), angle.quadrant);
}

/* Worst error: 0.61 ULP in float, 0.59 in double. */
Value expand_tan(Emitter *e, Value x)
{
    Angle angle = reduce(e, x);
    Point point = point_at(e, angle.rest);
    Value odd = has_bit(e, angle.quadrant, 1);
    Wide rise = wide_choose(e, odd, point.cosine, point.sine);
    Value slope = wide_round(e, wide_divide(e, rise, wide_choose(e, odd, point.sine, point.cosine)));
    return negate_if(e, bit_xor(e, odd, is_negative(e, x)), slope);
}

static Value two_lanes(Emitter *e, Value sine, Value cosine)
{
    return with_lane(e, with_lane(e, LLVMConstNull(e->result), 0, sine), 1, cosine);
}

/* The outlined function returns a vector, because the SPIR-V back end mishandles structs. */
static Value call_for_pair(Emitter *e, const char *name, Value x, Body body)
{
    Value both = outline(e, name, LLVMVectorType(type_of(x), 2), &x, 1, body, NULL);
    Value sine = lane(e, both, 0);
    return pair(e, sine, lane(e, both, 1));
}

static Value sincos_body(Emitter *e, Value *parameters, const void *unused)
{
    (void)unused;
    Value x = parameters[0];
    Angle angle = reduce(e, x);
    Point point = point_at(e, angle.rest);
    Value sine = negate_if(e, is_negative(e, x), sine_beyond(e, point, angle.quadrant));
    return two_lanes(e, sine, cosine_beyond(e, point, angle.quadrant));
}

/* The very results of sin and cos. */
Value expand_sincos(Emitter *e, Value x)
{
    return call_for_pair(e, "sincos", x, sincos_body);
}

static Value sincospi_body(Emitter *e, Value *parameters, const void *unused)
{
    (void)unused;
    Value x = parameters[0];
    Value size = absolute(e, x);
    Value zero = like(x, 0);

    /* From 2^p on every number is even; below it, adding 2^p rounds to an even number. All this is exact. */
    Value shifter = two_to(x, precision_of(x));
    Value even = choose(e, less(e, size, shifter), subtract(e, add(e, size, shifter), shifter), size);
    Value turn = subtract(e, size, even);
    Nearest n = nearest(e, turn, 2);
    Value rest = fused(e, n.real, like(x, -0.5), turn);

    Wide pi = wide_scale(e, wide_constant(x, constants_of(x)->half_pi), like(x, 2));
    Point point = point_at(e, wide_multiply(e, wide(rest), pi));
    /* Adding +0 gives the zeros the signs that C asks for. */
    Value sine = add(e, sine_beyond(e, point, n.whole), zero);
    Value cosine = add(e, cosine_beyond(e, point, n.whole), zero);
    /* Near underflow a double word has no room for its low part. */
    Value raised = multiply(e, size, shifter);
    Value linear = fused(e, raised, pi.high, multiply(e, raised, pi.low));
    linear = multiply(e, linear, two_to(x, -precision_of(x)));
    sine = choose(e, less(e, size, two_to(x, -precision_of(x))), linear, sine);
    return two_lanes(e, negate_if(e, is_negative(e, x), sine), cosine);
}

/* Worst error: 0.75 ULP in float, 0.75 in double. */
Value expand_sincospi(Emitter *e, Value x)
{
    return call_for_pair(e, "sincospi", x, sincospi_body);
}
