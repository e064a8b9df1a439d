/* The inverse trigonometric functions. Each is a multiple of pi/4 and a series in a small argument. */
#include "fallback/maths/functions.h"
#include "fallback/maths/wide.h"

#include <math.h>
#include <stddef.h>

/* quadrants * pi/2 + factor * angle, where the factor is 1 or 2, of either sign. */
static Value turned(Emitter *e, Value quadrants, Value factor, Wide angle)
{
    Wide base = wide_multiply(e, wide(quadrants), wide_constant(factor, constants_of(factor)->half_pi));
    return wide_round(e, wide_add(e, base, wide_scale(e, angle, factor)));
}

/* asin |x|, or if `steep`, asin sqrt((1 - |x|) / 2), which is half of acos |x|. */
static Wide small_arcsine(Emitter *e, Value x, Value steep)
{
    Value size = absolute(e, x);
    Value gap = fused(e, size, like(x, -0.5), like(x, 0.5)); /* exact */
    gap = choose(e, greater(e, size, like(x, 1)), like(x, NAN), gap);
    Wide sine = wide_choose(e, steep, wide_square_root(e, gap), wide(size));
    Wide square = wide_choose(e, steep, wide(gap), wide_multiply(e, wide(size), wide(size)));
    return series_times(e, &constants_of(x)->asin, square, sine);
}

/* Worst error: 0.54 ULP in float, 0.54 in double. */
Value expand_asin(Emitter *e, Value x)
{
    Value steep = greater(e, absolute(e, x), like(x, 0.5));
    Value quadrants = choose(e, steep, like(x, 1), like(x, 0));
    Value factor = choose(e, steep, like(x, -2), like(x, 1));
    Value angle = turned(e, quadrants, factor, small_arcsine(e, x, steep));
    return negate_if(e, is_negative(e, x), angle);
}

/* Worst error: 0.53 ULP in float, 0.53 in double. */
Value expand_acos(Emitter *e, Value x)
{
    Value steep = greater(e, absolute(e, x), like(x, 0.5));
    Value negative = is_negative(e, x);
    Value quadrants = choose(e, steep, choose(e, negative, like(x, 2), like(x, 0)), like(x, 1));
    Value factor = negate_if(e, negative, choose(e, steep, like(x, 2), like(x, -1)));
    return turned(e, quadrants, factor, small_arcsine(e, x, steep));
}

/* The angle of (x, y), or of (-x, y) if `backward`, for x, y >= 0. The larger of the two must be far from
 * overflow and underflow. Near the diagonal, atan(a / b) = pi/4 + atan((a - b) / (b + a)). */
static Value arctangent(Emitter *e, Value y, Value x, Value backward)
{
    const MathsConstants *c = constants_of(x);
    Value zero = like(x, 0);
    Value steep = greater(e, y, x);
    Value a = choose(e, steep, x, y);
    Value b = choose(e, steep, y, x);
    Value diagonal = greater(e, a, multiply(e, b, like(x, c->tan_eighth_pi)));
    Wide rise = wide_add(e, wide(choose(e, diagonal, negate(e, b), zero)), wide(a));
    Wide slope = wide_divide(e, rise, wide_add(e, wide(b), wide(choose(e, diagonal, a, zero))));
    Wide angle = series_times(e, &c->atan, wide_multiply(e, slope, slope), slope);

    Value quadrants = choose(e, diagonal, like(x, 0.5), choose(e, steep, like(x, 1), zero));
    Value factor = choose(e, steep, like(x, -1), like(x, 1));
    if (backward) {
        quadrants = choose(e, backward, subtract(e, like(x, 2), quadrants), quadrants);
        factor = negate_if(e, backward, factor);
    }
    return turned(e, quadrants, factor, angle);
}

/* Worst error: 0.56 ULP in float, 0.54 in double. */
Value expand_atan(Emitter *e, Value x)
{
    Value size = absolute(e, x);
    Value huge = two_to(x, 2 * precision_of(x));
    Value angle = arctangent(e, choose(e, greater(e, size, huge), huge, size), like(x, 1), NULL);
    return negate_if(e, is_negative(e, x), angle);
}

/* Scales one coordinate, so that the larger is finite and no remainder of their quotient underflows. Beside
 * an infinity, which becomes 1, any finite number is 0. */
static Value tamed(Emitter *e, Value size, Value larger)
{
    int p = precision_of(size);
    Value infinity = like(size, INFINITY);
    Value factor = choose(e, less(e, larger, two_to(size, 3 * p)), two_to(size, 2 * p), two_to(size, -p));
    Value unit = choose(e, equal(e, size, infinity), like(size, 1), like(size, 0));
    return choose(e, equal(e, larger, infinity), unit, multiply(e, size, factor));
}

/* Worst error: 0.75 ULP in float, 0.75 in double. */
Value expand_atan2(Emitter *e, Value y, Value x)
{
    Value height = absolute(e, y);
    Value width = absolute(e, x);
    Value larger = choose(e, greater(e, height, width), height, width);
    width = choose(e, is_zero(e, larger), like(x, 1), tamed(e, width, larger));
    height = tamed(e, height, larger);
    Value angle = arctangent(e, height, width, is_negative(e, x));
    return choose(e, unordered(e, x, y), add(e, x, y), negate_if(e, is_negative(e, y), angle));
}
