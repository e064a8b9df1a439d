/* The ways in which a reference states its answer. */
#include "values/accuracy/check.h"

void expect_bits(Sample *sample, int result, Bits bits)
{
    sample->expected[result].kind = EXPECT_BITS;
    sample->expected[result].bits = bits;
}

void expect_integer(Sample *sample, int result, const mpz_t value)
{
    expect_bits(sample, result, number_from_integer(&sample->check->results[result], value));
}

void expect_small(Sample *sample, int result, long value)
{
    mpz_set_si(sample->integer, value);
    expect_integer(sample, result, sample->integer);
}

void expect_real(Sample *sample, int result, const mpfr_t value, mpfr_rnd_t rounding)
{
    expect_bits(sample, result, number_from_real(&sample->check->results[result], value, rounding));
    if (mpfr_nan_p(value)) {
        sample->expected[result].kind = EXPECT_NAN;
    }
}

bool clamp_integer(mpz_t value, const Format *format, bool is_signed)
{
    bool negative = mpz_sgn(value) < 0;
    mpz_t limit;
    mpz_init(limit);
    if (is_signed || !negative) {
        mpz_setbit(limit, format->width - is_signed);
        if (negative) {
            mpz_neg(limit, limit);
        } else {
            mpz_sub_ui(limit, limit, 1);
        }
    }
    bool outside = mpz_cmpabs(value, limit) > 0;
    if (outside) {
        mpz_set(value, limit);
    }
    mpz_clear(limit);
    return outside;
}
