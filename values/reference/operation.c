/* How a reference is asked, and the ways in which it states its answer. */
#include "values/reference/operation.h"

enum {
    GUARD_BITS = 24, /* of a true value, beyond its type's */
};

void sample_init(Sample *sample, const Check *check, const char *variant)
{
    *sample = (Sample){check, variant};
    for (int i = 0; i < MAX_OPERANDS; i++) {
        mpfr_init2(sample->reals[i], MAX(check->operands[i].precision, MPFR_PREC_MIN));
        mpz_init(sample->integers[i]);
    }
    for (int i = 0; i < MAX_RESULTS; i++) {
        mpfr_init2(sample->expected[i].real, check->results[i].precision + GUARD_BITS);
    }
    mpfr_init2(sample->real, EXACT_PRECISION);
    mpz_init(sample->integer);
}

void sample_clear(Sample *sample)
{
    for (int i = 0; i < MAX_OPERANDS; i++) {
        mpfr_clear(sample->reals[i]);
        mpz_clear(sample->integers[i]);
    }
    for (int i = 0; i < MAX_RESULTS; i++) {
        mpfr_clear(sample->expected[i].real);
    }
    mpfr_clear(sample->real);
    mpz_clear(sample->integer);
}

void sample_consult(Sample *sample)
{
    const Check *check = sample->check;
    for (int i = 0; i < check->operand_count; i++) {
        if (check->operands[i].precision) {
            number_to_real(sample->reals[i], &check->operands[i], sample->operands[i]);
        } else {
            number_to_integer(sample->integers[i], &check->operands[i], sample->operands[i],
                              check->operation->is_signed);
        }
    }
    sample->undefined = false;
    check->operation->reference(sample);
}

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

void expect_poison_if(Sample *sample, bool condition)
{
    sample->expected[0].kind = condition ? EXPECT_ANYTHING : sample->expected[0].kind;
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
    int sign = mpz_sgn(value);
    size_t width = format->width - is_signed;
    size_t length = sign ? mpz_sizeinbase(value, 2) : 0;
    bool is_least = sign < 0 && length == width + 1 && mpz_scan1(value, 0) == width;
    if ((sign >= 0 || is_signed) && (length <= width || is_least)) {
        return false;
    }
    mpz_set_ui(value, 0);
    if (sign > 0) {
        mpz_setbit(value, width);
        mpz_sub_ui(value, value, 1);
    } else if (is_signed) {
        mpz_setbit(value, width);
        mpz_neg(value, value);
    }
    return true;
}
