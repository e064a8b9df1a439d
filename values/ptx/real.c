/*
 * Float arithmetic, correctly rounded. Instructions are never fused, though ptxas may fuse those that name no
 * rounding. The approximate ones have no forms, since only their errors are specified.
 */
#include "values/ptx/real.h"

#include <math.h>
#include <string.h>

typedef enum {
    SUM,
    PRODUCT,
    FUSED,
    QUOTIENT,
    ROOT,
} Operation;

static guint64 sign_bit(const PtxType *type)
{
    return ptx_mask(type->width) / 2 + 1;
}

bool ptx_real_is_subnormal(const PtxType *type, guint64 bits)
{
    guint64 magnitude = bits & (sign_bit(type) - 1);
    return magnitude && magnitude >> (type->format.precision - 1) == 0;
}

/* Where an instruction names two types, .ftz concerns only .f32. */
static guint64 flush(const PtxOpcode *opcode, const PtxType *type, guint64 bits)
{
    bool applies = opcode->flags & PTX_FLUSH && (type->width == 32 || opcode->type == opcode->source);
    return applies && ptx_real_is_subnormal(type, bits) ? bits & sign_bit(type) : bits;
}

double ptx_real_value(const PtxType *type, guint64 bits)
{
    if (type->width < 64) {
        return number_to_double(&type->format, bits);
    }
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double ptx_real_input(const PtxOpcode *opcode, const PtxType *type, guint64 bits)
{
    return ptx_real_value(type, flush(opcode, type, bits));
}

static guint64 finish(const PtxOpcode *opcode, guint64 bits)
{
    const PtxType *type = opcode->type;
    if (opcode->flags & (PTX_SATURATE | PTX_RECTIFY)) {
        guint64 one = (guint64)format_max_exponent(&type->format) << (type->format.precision - 1);
        bits = bits & sign_bit(type) ? 0 : opcode->flags & PTX_SATURATE ? MIN(bits, one) : bits;
    }
    return flush(opcode, type, bits);
}

/* Only .f64 carries payloads. The others have one NaN, with every bit set but the sign. */
static guint64 nan_result(const PtxOpcode *opcode, double nan)
{
    guint64 bits = 0;
    memcpy(&bits, &nan, sizeof bits);
    return opcode->flags & PTX_SATURATE ? 0
           : opcode->type->width == 64  ? bits | UINT64_C(1) << 51
                                        : sign_bit(opcode->type) - 1;
}

guint64 ptx_real_exact_result(const PtxOpcode *opcode, const mpfr_t value)
{
    return finish(opcode, number_from_real(&opcode->type->format, value, opcode->rounding).word[0]);
}

guint64 ptx_real_result(const PtxOpcode *opcode, double value)
{
    if (isnan(value)) {
        return nan_result(opcode, value);
    }
    guint64 bits = 0;
    if (opcode->type->width == 64) {
        memcpy(&bits, &value, sizeof value);
    } else if (opcode->type->width == 32 && opcode->rounding == MPFR_RNDN) {
        memcpy(&bits, &(float){(float)value}, sizeof(float));
    } else {
        MPFR_DECL_INIT(exact, 53);
        mpfr_set_d(exact, value, MPFR_RNDN);
        return ptx_real_exact_result(opcode, exact);
    }
    return finish(opcode, bits);
}

static double on_host(Operation operation, double a, double b, double c)
{
    switch (operation) {
    case SUM:
        return a + b;
    case PRODUCT:
        return a * b;
    case FUSED:
        return fma(a, b, c);
    case QUOTIENT:
        return a / b;
    default:
        return sqrt(a);
    }
}

static int on_mpfr(Operation operation, mpfr_t out, mpfr_t a, mpfr_t b, mpfr_t c, mpfr_rnd_t rounding)
{
    switch (operation) {
    case SUM:
        return mpfr_add(out, a, b, rounding);
    case PRODUCT:
        return mpfr_mul(out, a, b, rounding);
    case FUSED:
        return mpfr_fma(out, a, b, c, rounding);
    case QUOTIENT:
        return mpfr_div(out, a, b, rounding);
    default:
        return mpfr_sqrt(out, a, rounding);
    }
}

static guint64 calculate(const PtxOpcode *opcode, Operation operation, double a, double b, double c)
{
    /* A double is wide enough that rounding to it first does no harm, except after a fused operation. */
    double nearest = on_host(operation, a, b, c);
    if (isnan(nearest) ||
        (opcode->rounding == MPFR_RNDN && (operation != FUSED || opcode->type->width == 64))) {
        return ptx_real_result(opcode, nearest);
    }
    if (opcode->rounding == MPFR_RNDN && opcode->type->width == 32) {
        return ptx_real_result(opcode, fmaf((float)a, (float)b, (float)c));
    }
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(z, 53);
    MPFR_DECL_INIT(close, 60);
    MPFR_DECL_INIT(closer, 62);
    mpfr_set_d(x, a, MPFR_RNDN);
    mpfr_set_d(y, b, MPFR_RNDN);
    mpfr_set_d(z, c, MPFR_RNDN);
    int excess = on_mpfr(operation, close, x, y, z, opcode->rounding);
    /* A step towards the true value keeps an inexact result off every tie. */
    mpfr_set(closer, close, MPFR_RNDN);
    if (excess) {
        (excess > 0 ? mpfr_nextbelow : mpfr_nextabove)(closer);
    }
    return ptx_real_exact_result(opcode, closer);
}

static double input(const PtxOpcode *opcode, guint64 bits)
{
    return ptx_real_input(opcode, opcode->type, bits);
}

/* With mixed precision, all inputs but the last are of the second type. */
static double narrow_input(const PtxOpcode *opcode, guint64 bits)
{
    return ptx_real_input(opcode, opcode->source, bits);
}

guint64 ptx_real_add(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, SUM, narrow_input(opcode, x[0]), input(opcode, x[1]), 0);
}

static guint64 subtract(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, SUM, narrow_input(opcode, x[0]), -input(opcode, x[1]), 0);
}

static guint64 multiply(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, PRODUCT, input(opcode, x[0]), input(opcode, x[1]), 0);
}

static guint64 multiply_add(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, FUSED, narrow_input(opcode, x[0]), narrow_input(opcode, x[1]),
                     input(opcode, x[2]));
}

static guint64 divide(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, QUOTIENT, input(opcode, x[0]), input(opcode, x[1]), 0);
}

static guint64 reciprocal(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, QUOTIENT, 1, input(opcode, x[0]), 0);
}

static guint64 square_root(const PtxOpcode *opcode, const guint64 *x)
{
    return calculate(opcode, ROOT, input(opcode, x[0]), 0, 0);
}

/* The manual leaves open which NaN these give. LLVM counts on their changing only the sign. */
static guint64 absolute(const PtxOpcode *opcode, const guint64 *x)
{
    return flush(opcode, opcode->type, x[0]) & ~sign_bit(opcode->type);
}

static guint64 negate(const PtxOpcode *opcode, const guint64 *x)
{
    return flush(opcode, opcode->type, x[0]) ^ sign_bit(opcode->type);
}

static guint64 copy_sign(const PtxOpcode *opcode, const guint64 *x)
{
    return (x[0] & sign_bit(opcode->type)) | (x[1] & ~sign_bit(opcode->type));
}

static guint64 choose(const PtxOpcode *opcode, guint64 first, guint64 second, bool wants_less)
{
    double a = input(opcode, first);
    double b = input(opcode, second);
    if (opcode->flags & PTX_KEEP_NAN ? isnan(a) || isnan(b) : isnan(a) && isnan(b)) {
        return nan_result(opcode, isnan(a) ? a : b);
    }
    bool is_less = a < b || (a == b && signbit(a));
    return flush(opcode, opcode->type, isnan(b) || (!isnan(a) && is_less == wants_less) ? first : second);
}

static guint64 minimum(const PtxOpcode *opcode, const guint64 *x)
{
    return choose(opcode, x[0], x[1], true);
}

static guint64 maximum(const PtxOpcode *opcode, const guint64 *x)
{
    return choose(opcode, x[0], x[1], false);
}

static guint64 minimum_of_three(const PtxOpcode *opcode, const guint64 *x)
{
    return choose(opcode, minimum(opcode, x), x[2], true);
}

static guint64 maximum_of_three(const PtxOpcode *opcode, const guint64 *x)
{
    return choose(opcode, maximum(opcode, x), x[2], false);
}

#define HALVES ".f16(x2)?"
#define BFLOATS ".bf16(x2)?"
#define SINGLE_OR_DOUBLE "((.ftz)?.f32|.f64)"
#define WIDE "((.ftz)?(.sat)?.f32|(.ftz)?.f32x2|.f64)"
#define NARROW "((.ftz)?(.sat)?" HALVES "|" BFLOATS ")"
#define BASIC "(" PTX_ROUNDING ")?" WIDE "|(.rn)?" NARROW
#define MIXED "(.sat)?.f32.b?f16"
#define ANY_FLOAT SINGLE_OR_DOUBLE "|(.ftz)?" HALVES "|" BFLOATS
#define ORDERED "(.ftz)?(.NaN)?(.f32|" HALVES ")|(.NaN)?" BFLOATS "|.f64"

const PtxForm ptx_real_forms[] = {
    {"add", BASIC "|(" PTX_ROUNDING ")?" MIXED, "a,b,a", ptx_real_add},
    {"sub", BASIC "|(" PTX_ROUNDING ")?" MIXED, "a,b,a", subtract},
    {"mul", BASIC, "a,a,a", multiply},
    {"fma", PTX_ROUNDING "(" WIDE "|" MIXED ")|.rn" NARROW, "a,b,b,a", multiply_add},
    {"fma", ".rn((.ftz)?.relu" HALVES "|.relu" BFLOATS ")", "a,a,a,a", multiply_add},
    {"mad", PTX_ROUNDING SINGLE_OR_DOUBLE, "a,a,a,a", multiply_add},
    {"div", PTX_ROUNDING SINGLE_OR_DOUBLE, "a,a,a", divide},
    {"rcp", PTX_ROUNDING SINGLE_OR_DOUBLE, "a,a", reciprocal},
    {"sqrt", PTX_ROUNDING SINGLE_OR_DOUBLE, "a,a", square_root},
    {"abs", ANY_FLOAT, "a,a", absolute},
    {"neg", ANY_FLOAT, "a,a", negate},
    {"copysign", ".f(32|64)", "a,a,a", copy_sign},
    {"min", ORDERED, "a,a,a", minimum},
    {"max", ORDERED, "a,a,a", maximum},
    {"min", "(.ftz)?(.NaN)?.f32", "a,a,a,a", minimum_of_three},
    {"max", "(.ftz)?(.NaN)?.f32", "a,a,a,a", maximum_of_three},
    {0},
};
