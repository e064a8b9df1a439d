/* Numbers as an IR value holds them, and their exact translation to and from MPFR and GMP. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <mpfr.h>

enum {
    BITS_WIDTH = 256,
    /* Holds any operand, and anything that is rounded to an IR type, with bits to spare. */
    EXACT_PRECISION = 320,
};

/* A value of any type, lane 0 lowest, zero above its width. */
typedef struct {
    uint64_t word[BITS_WIDTH / 64];
} Bits;

typedef struct {
    char name[24]; /* as IR spells it */
    int width;     /* of one lane */
    int precision; /* significand bits with the hidden one; 0 for an integer */
    int lanes;     /* 1 for a scalar */
} Format;

/* NAME is an integer or float type of at most BITS_WIDTH bits, or a vector such as "4xfloat". */
Format format_named(const char *name);
Format format_element(const Format *format);
/* The largest finite value is below 2^(this + 1); the least normal one is 2^(1 - this). */
int format_max_exponent(const Format *format);

Bits bits_field(Bits bits, int offset, int width);
/* Ors FIELD in at OFFSET. */
Bits bits_insert(Bits bits, int offset, Bits field);
bool bits_test(Bits bits, int index);
Bits bits_flip(Bits bits, int index);
bool bits_equal(Bits a, Bits b);
/* As unsigned numbers. */
int bits_compare(Bits a, Bits b);
/* How many are set. */
int bits_count(Bits bits);

void number_to_integer(mpz_t out, const Format *format, Bits bits, bool is_signed);
/* Wraps VALUE to the format's width. */
Bits number_from_integer(const Format *format, const mpz_t value);

/* The neighbour that is DISTANCE places further from zero; it wraps. */
Bits number_step(const Format *format, Bits bits, int distance);
Bits number_negate(const Format *format, Bits bits);

typedef enum {
    NUMBER_ZERO,
    NUMBER_DENORMAL,
    NUMBER_NORMAL,
    NUMBER_INFINITE,
    NUMBER_NAN,
} NumberClass;

/* These two are for floats. */
NumberClass number_class(const Format *format, Bits bits);
Bits number_infinity(const Format *format);

bool number_is_nan(const Format *format, Bits bits);
bool number_is_signalling(const Format *format, Bits bits);
bool number_is_negative(const Format *format, Bits bits);
/* Exact, given that OUT has the format's precision. */
void number_to_real(mpfr_t out, const Format *format, Bits bits);
/* For float types narrower than double. */
double number_to_double(const Format *format, uint32_t word);
/* Rounds once, with IEEE 754's subnormals and overflow. MPFR_RNDNA sends ties away from zero. */
Bits number_from_real(const Format *format, const mpfr_t value, mpfr_rnd_t rounding);
/* The exponent of the format's last place at VALUE, which is finite and not zero. */
long number_ulp_exponent(const Format *format, const mpfr_t value);
