/* cvt. An integer is read from the low bits of its register, and written extended to the whole of one. */
#include "values/ptx/real.h"

#include <math.h>

static guint64 integer_from_integer(const PtxOpcode *opcode, const guint64 *x)
{
    __int128 value = ptx_integer(opcode->source, x[0]);
    return opcode->flags & PTX_SATURATE ? ptx_clamp(opcode->type, value)
                                        : (guint64)ptx_integer(opcode->type, (guint64)value);
}

static guint64 float_from_integer(const PtxOpcode *opcode, const guint64 *x)
{
    MPFR_DECL_INIT(exact, 64);
    __int128 value = ptx_integer(opcode->source, x[0]);
    if (value < 0) {
        mpfr_set_sj(exact, (gint64)value, MPFR_RNDN);
    } else {
        mpfr_set_uj(exact, (guint64)value, MPFR_RNDN);
    }
    return ptx_real_exact_result(opcode, exact);
}

static double read_float(const PtxOpcode *opcode, guint64 bits)
{
    double value = ptx_real_input(opcode, opcode->source, bits);
    if (!(opcode->flags & PTX_INTEGRAL)) {
        return value;
    }
    return opcode->rounding == MPFR_RNDZ   ? trunc(value)
           : opcode->rounding == MPFR_RNDD ? floor(value)
           : opcode->rounding == MPFR_RNDU ? ceil(value)
                                           : nearbyint(value);
}

static guint64 integer_from_float(const PtxOpcode *opcode, const guint64 *x)
{
    double value = read_float(opcode, x[0]);
    if (isnan(value)) {
        /* Where either type has 64 bits, a NaN sets the top bit. */
        guint64 is_wide = opcode->type->width == 64 || opcode->source->width == 64;
        return (guint64)ptx_integer(opcode->type, is_wide << (opcode->type->width - 1));
    }
    return ptx_clamp(opcode->type, (__int128)CLAMP(value, -0x1p64, 0x1p64));
}

static guint64 float_from_float(const PtxOpcode *opcode, const guint64 *x)
{
    return ptx_real_result(opcode, read_float(opcode, x[0]));
}

static guint64 pair_from_floats(const PtxOpcode *opcode, const guint64 *x)
{
    return float_from_float(opcode, &x[0]) << 16 | float_from_float(opcode, &x[1]);
}

#define INTEGER ".[us](8|16|32|64)"
#define FLOAT ".(b?f16|f32|f64)"
#define LIMITS "(.ftz)?(.sat)?"
#define WIDENING "(.f32.b?f16|.f64.(b?f16|f32))"
#define NARROWING "(.b?f16.f(32|64)|.f32.f64|.f16.bf16|.bf16.f16)"
#define SAME "(.f16.f16|.bf16.bf16|.f32.f32|.f64.f64)"

const PtxForm ptx_convert_forms[] = {
    {"cvt", "(.sat)?" INTEGER INTEGER, "A,B", integer_from_integer},
    {"cvt", PTX_ROUNDING LIMITS FLOAT INTEGER, "a,B", float_from_integer},
    {"cvt", PTX_ROUNDING "i" LIMITS INTEGER FLOAT, "A,b", integer_from_float},
    {"cvt", LIMITS WIDENING "|" PTX_ROUNDING LIMITS NARROWING, "a,b", float_from_float},
    {"cvt", "(" PTX_ROUNDING "i)?" LIMITS SAME, "a,b", float_from_float},
    {"cvt", ".r[nz].relu.b?f16.f32", "a,b", float_from_float},
    {"cvt", ".r[nz](.relu)?.b?f16x2.f32", "a,b,b", pair_from_floats},
    {0},
};
