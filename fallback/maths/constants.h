/* What the maths expansions know about float and double. Every number is exact in its format. */
#pragma once

#include <stdint.h>

/* 1 + z (c[0] + c[1] z + ...). The first `paired` coefficients are sums of two numbers. */
typedef struct {
    unsigned count, paired;
    double coefficients[13][2];
} Series;

typedef struct {
    double sqrt_half, tan_eighth_pi, two_by_pi;
    double half_pi[3], ln_2[2], ln_10[2], log2_e[2], log10_e[2]; /* sums, largest part first */
    Series expm1;                                                /* (e^z - 1) / z */
    Series atanh, atanh_for_pow, sin, asin, atan;                /* f(x) / x, with z = x^2 */
    Series cos;                                                  /* with z = x^2 */
    unsigned two_over_pi_count;
    uint64_t two_over_pi[20]; /* its bits, in words as wide as the format, after one word of zeros */
} MathsConstants;

extern const MathsConstants maths_float, maths_double;
