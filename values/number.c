/* Encodes and decodes by the definition of the formats, so that no reference shares a fault with the host's
 * conversions or with the expansions. */
#include "values/number.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned __int128 Wide;

static const Format floats[] = {
    {"half", 16, 11, 1},   {"bfloat", 16, 8, 1},   {"float", 32, 24, 1},
    {"double", 64, 53, 1}, {"fp128", 128, 113, 1},
};

Format format_named(const char *name)
{
    if (g_ascii_isdigit(name[0])) {
        char *rest = NULL;
        int lanes = (int)strtol(name, &rest, 10);
        Format vector = format_named(rest + 1);
        vector.lanes = lanes;
        g_snprintf(vector.name, sizeof vector.name, "<%d x %s>", lanes, rest + 1);
        g_assert(vector.width * lanes <= BITS_WIDTH);
        return vector;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(floats); i++) {
        if (g_str_equal(name, floats[i].name)) {
            return floats[i];
        }
    }
    Format integer = {.width = (int)strtol(name + 1, NULL, 10), .lanes = 1};
    g_assert(name[0] == 'i' && integer.width > 0 && integer.width <= BITS_WIDTH);
    g_strlcpy(integer.name, name, sizeof integer.name);
    return integer;
}

Format format_element(const Format *format)
{
    const char *last = strrchr(format->name, ' ');
    g_autofree char *name = last ? g_strndup(last + 1, strcspn(last + 1, ">")) : g_strdup(format->name);
    return format_named(name);
}

int format_max_exponent(const Format *format)
{
    return (1 << (format->width - format->precision - 1)) - 1;
}

/* The 64 bits from OFFSET on, which may lie outside on either side. */
static uint64_t word_at(const Bits *bits, int offset)
{
    if (offset <= -64 || offset >= BITS_WIDTH) {
        return 0;
    }
    if (offset < 0) {
        return bits->word[0] << -offset;
    }
    uint64_t above =
        offset % 64 && offset + 64 < BITS_WIDTH ? bits->word[offset / 64 + 1] << (64 - offset % 64) : 0;
    return bits->word[offset / 64] >> (offset % 64) | above;
}

Bits bits_field(Bits bits, int offset, int width)
{
    Bits field = {0};
    for (int i = 0; i < width; i += 64) {
        field.word[i / 64] = word_at(&bits, offset + i) & UINT64_MAX >> MAX(i + 64 - width, 0);
    }
    return field;
}

Bits bits_insert(Bits bits, int offset, Bits field)
{
    for (int i = 0; i < BITS_WIDTH; i += 64) {
        bits.word[i / 64] |= word_at(&field, i - offset);
    }
    return bits;
}

bool bits_test(Bits bits, int index)
{
    return (bits.word[index / 64] >> (index % 64)) & 1;
}

Bits bits_flip(Bits bits, int index)
{
    bits.word[index / 64] ^= UINT64_C(1) << (index % 64);
    return bits;
}

bool bits_equal(Bits a, Bits b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

int bits_compare(Bits a, Bits b)
{
    return mpn_cmp(a.word, b.word, G_N_ELEMENTS(a.word));
}

int bits_count(Bits bits)
{
    return (int)mpn_popcount(bits.word, G_N_ELEMENTS(bits.word));
}

void number_to_integer(mpz_t out, const Format *format, Bits bits, bool is_signed)
{
    if (format->width <= 64 && is_signed) {
        mpz_set_si(out, (int64_t)(bits.word[0] << (64 - format->width)) >> (64 - format->width));
        return;
    }
    mpz_t view;
    mpz_set(out, mpz_roinit_n(view, bits.word, G_N_ELEMENTS(bits.word)));
    if (is_signed && number_is_negative(format, bits)) {
        mpz_cdiv_r_2exp(out, out, format->width);
    }
}

Bits number_from_integer(const Format *format, const mpz_t value)
{
    Bits bits = {0};
    for (int i = 0; i * 64 < format->width; i++) {
        bits.word[i] = mpz_getlimbn(value, i);
    }
    if (mpz_sgn(value) < 0) {
        mpn_neg(bits.word, bits.word, G_N_ELEMENTS(bits.word));
    }
    return bits_field(bits, 0, format->width);
}

Bits number_step(const Format *format, Bits bits, int distance)
{
    (distance < 0 ? mpn_sub_1 : mpn_add_1)(bits.word, bits.word, G_N_ELEMENTS(bits.word), ABS(distance));
    return bits_field(bits, 0, format->width);
}

Bits number_negate(const Format *format, Bits bits)
{
    if (format->precision) {
        return bits_flip(bits, format->width - 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(bits.word); i++) {
        bits.word[i] = ~bits.word[i];
    }
    return number_step(format, bits, 1);
}

static Wide sign_bit(const Format *format)
{
    return (Wide)1 << (format->width - 1);
}

static Wide hidden_bit(const Format *format)
{
    return (Wide)1 << (format->precision - 1);
}

static Wide infinity(const Format *format)
{
    return sign_bit(format) - hidden_bit(format);
}

static Wide magnitude(const Format *format, Bits bits)
{
    return ((Wide)bits.word[1] << 64 | bits.word[0]) & (sign_bit(format) - 1);
}

static long least_ulp_exponent(const Format *format)
{
    return 2 - format_max_exponent(format) - format->precision;
}

/* A finite magnitude is the result times 2^EXPONENT. */
static Wide significand_of(const Format *format, Wide value, long *exponent)
{
    long above_least = MAX((long)(value >> (format->precision - 1)) - 1, 0);
    *exponent = least_ulp_exponent(format) + above_least;
    return value - above_least * hidden_bit(format);
}

bool number_is_nan(const Format *format, Bits bits)
{
    return format->precision && magnitude(format, bits) > infinity(format);
}

bool number_is_signalling(const Format *format, Bits bits)
{
    return number_is_nan(format, bits) && !bits_test(bits, format->precision - 2);
}

NumberClass number_class(const Format *format, Bits bits)
{
    Wide value = magnitude(format, bits);
    return !value                       ? NUMBER_ZERO
           : value < hidden_bit(format) ? NUMBER_DENORMAL
           : value < infinity(format)   ? NUMBER_NORMAL
           : value == infinity(format)  ? NUMBER_INFINITE
                                        : NUMBER_NAN;
}

Bits number_infinity(const Format *format)
{
    Wide value = infinity(format);
    return (Bits){{(uint64_t)value, (uint64_t)(value >> 64)}};
}

bool number_is_negative(const Format *format, Bits bits)
{
    return bits_test(bits, format->width - 1);
}

void number_to_real(mpfr_t out, const Format *format, Bits bits)
{
    Wide value = magnitude(format, bits);
    if (value > infinity(format)) {
        mpfr_set_nan(out);
    } else if (value == infinity(format)) {
        mpfr_set_inf(out, 1);
    } else {
        long exponent = 0;
        Wide significand = significand_of(format, value, &exponent);
        mp_limb_t limbs[] = {(mp_limb_t)significand, (mp_limb_t)(significand >> 64)};
        mpz_t integer;
        mpfr_set_z_2exp(out, mpz_roinit_n(integer, limbs, 2), exponent, MPFR_RNDN);
    }
    mpfr_setsign(out, out, number_is_negative(format, bits), MPFR_RNDN);
}

double number_to_double(const Format *format, uint32_t word)
{
    if (format->width == 32) {
        float native = 0;
        memcpy(&native, &word, sizeof native);
        return native;
    }
    Bits bits = {{word}};
    Wide value = magnitude(format, bits);
    double result = value == infinity(format) ? INFINITY : NAN;
    if (value < infinity(format)) {
        long exponent = 0;
        uint32_t significand = (uint32_t)significand_of(format, value, &exponent);
        result = ldexp(significand, (int)exponent);
    }
    return number_is_negative(format, bits) ? -result : result;
}

long number_ulp_exponent(const Format *format, const mpfr_t value)
{
    return MAX(mpfr_get_exp(value) - format->precision, least_ulp_exponent(format));
}

static Wide round_magnitude(const Format *format, const mpfr_t value, mpfr_rnd_t rounding)
{
    if (mpfr_get_exp(value) > format_max_exponent(format) + 1) {
        bool inward = rounding == MPFR_RNDZ || rounding == (mpfr_signbit(value) ? MPFR_RNDU : MPFR_RNDD);
        return infinity(format) - inward;
    }
    long exponent = number_ulp_exponent(format, value);
    MPFR_DECL_INIT(scaled, EXACT_PRECISION);
    mpfr_mul_2si(scaled, value, -exponent, MPFR_RNDN);
    if (rounding == MPFR_RNDNA) {
        mpfr_round(scaled, scaled);
    }
    mpz_t rounded;
    mpz_init(rounded);
    mpfr_get_z(rounded, scaled, rounding == MPFR_RNDNA ? MPFR_RNDN : rounding);
    Wide significand = (Wide)mpz_getlimbn(rounded, 1) << 64 | mpz_getlimbn(rounded, 0);
    mpz_clear(rounded);
    return significand + (exponent - least_ulp_exponent(format)) * hidden_bit(format);
}

Bits number_from_real(const Format *format, const mpfr_t value, mpfr_rnd_t rounding)
{
    Wide result = 0;
    if (mpfr_nan_p(value)) {
        result = infinity(format) | hidden_bit(format) >> 1;
    } else if (mpfr_inf_p(value)) {
        result = infinity(format);
    } else if (!mpfr_zero_p(value)) {
        result = round_magnitude(format, value, rounding);
    }
    result |= mpfr_signbit(value) ? sign_bit(format) : 0;
    return (Bits){{(uint64_t)result, (uint64_t)(result >> 64)}};
}
