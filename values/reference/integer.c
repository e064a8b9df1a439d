/* The integer operations, computed without bounds in GMP and then wrapped or clamped. */
#include "values/reference/operation.h"

#include "ir/instruction.h"

#include <stdlib.h>
#include <string.h>

static int width_of(const Sample *sample)
{
    return sample->check->type.width;
}

static void apply(Sample *sample)
{
    sample->check->operation->with.integer(sample->integer, sample->integers[0], sample->integers[1]);
}

static bool clamp(Sample *sample)
{
    return clamp_integer(sample->integer, &sample->check->type, sample->check->operation->is_signed);
}

static void wrapping(Sample *sample)
{
    apply(sample);
    expect_integer(sample, 0, sample->integer);
}

static void saturating(Sample *sample)
{
    apply(sample);
    clamp(sample);
    expect_integer(sample, 0, sample->integer);
}

static void with_overflow(Sample *sample)
{
    wrapping(sample);
    expect_small(sample, 1, clamp(sample));
}

static void division(Sample *sample)
{
    sample->undefined = mpz_sgn(sample->integers[1]) == 0;
    if (!sample->undefined) {
        mpz_tdiv_q(sample->integer, sample->integers[0], sample->integers[1]);
        sample->undefined = clamp(sample);
        wrapping(sample);
        expect_poison_if(sample, sample->flags & FLAG_EXACT &&
                                     !mpz_divisible_p(sample->integers[0], sample->integers[1]));
    }
}

/* Whether the last operand makes poison of the one input at the edge. */
static bool excludes_edge(const Sample *sample)
{
    return g_str_equal(sample->variant, "i1 true");
}

static void population(Sample *sample)
{
    expect_small(sample, 0, (long)mpz_popcount(sample->integers[0]));
}

static void leading_zeros(Sample *sample)
{
    size_t length = mpz_sgn(sample->integers[0]) ? mpz_sizeinbase(sample->integers[0], 2) : 0;
    expect_small(sample, 0, width_of(sample) - (long)length);
    expect_poison_if(sample, !length && excludes_edge(sample));
}

static void trailing_zeros(Sample *sample)
{
    expect_small(sample, 0,
                 mpz_sgn(sample->integers[0]) ? (long)mpz_scan1(sample->integers[0], 0) : width_of(sample));
    expect_poison_if(sample, !mpz_sgn(sample->integers[0]) && excludes_edge(sample));
}

static void reverse_groups(Sample *sample, int group)
{
    mpz_set_ui(sample->integer, 0);
    for (int i = 0; i < width_of(sample); i++) {
        if (mpz_tstbit(sample->integers[0], i)) {
            mpz_setbit(sample->integer, width_of(sample) - group * (i / group + 1) + i % group);
        }
    }
    expect_integer(sample, 0, sample->integer);
}

static void reverse_bits(Sample *sample)
{
    reverse_groups(sample, 1);
}

static void reverse_bytes(Sample *sample)
{
    reverse_groups(sample, 8);
}

static void funnel(Sample *sample, bool left)
{
    unsigned long distance = mpz_fdiv_ui(sample->integers[2], width_of(sample));
    mpz_mul_2exp(sample->integer, sample->integers[0], width_of(sample));
    mpz_add(sample->integer, sample->integer, sample->integers[1]);
    mpz_fdiv_q_2exp(sample->integer, sample->integer, left ? width_of(sample) - distance : distance);
    expect_integer(sample, 0, sample->integer);
}

static void funnel_left(Sample *sample)
{
    funnel(sample, true);
}

static void funnel_right(Sample *sample)
{
    funnel(sample, false);
}

static void carryless_product(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    mpz_set_ui(out, 0);
    for (int i = (int)mpz_sizeinbase(y, 2) - 1; i >= 0; i--) {
        mpz_mul_2exp(out, out, 1);
        if (mpz_tstbit(y, i)) {
            mpz_xor(out, out, x);
        }
    }
}

static void smaller(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    mpz_set(out, mpz_cmp(x, y) < 0 ? x : y);
}

static void larger(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    mpz_set(out, mpz_cmp(x, y) > 0 ? x : y);
}

static void order(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    mpz_set_si(out, (mpz_cmp(x, y) > 0) - (mpz_cmp(x, y) < 0));
}

static void absolute(Sample *sample)
{
    mpz_abs(sample->integer, sample->integers[0]);
    expect_integer(sample, 0, sample->integer);
    expect_poison_if(sample, excludes_edge(sample) && clamp(sample));
}

static void shift_saturating(Sample *sample)
{
    sample->undefined =
        mpz_sgn(sample->integers[1]) < 0 || mpz_cmp_ui(sample->integers[1], width_of(sample)) >= 0;
    if (!sample->undefined) {
        mpz_mul_2exp(sample->integer, sample->integers[0], mpz_get_ui(sample->integers[1]));
        clamp(sample);
        expect_integer(sample, 0, sample->integer);
    }
}

static void shift_in_range(const Check *check, GRand *random, Bits *operands)
{
    operands[1] = (Bits){{g_rand_int_range(random, 0, check->type.width)}};
}

/* The LangRef lets these round either way. LLVM's own lowering rounds down, and so must an expansion,
 * or a program's results would change with the target. */
static void fixed_point(Sample *sample, bool divide)
{
    unsigned long scale = strtoul(sample->variant + strlen("i32"), NULL, 10);
    if (!divide) {
        mpz_mul(sample->integer, sample->integers[0], sample->integers[1]);
        (sample->rounds_up ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(sample->integer, sample->integer, scale);
    } else if (mpz_sgn(sample->integers[1])) {
        mpz_mul_2exp(sample->integer, sample->integers[0], scale);
        (sample->rounds_up ? mpz_cdiv_q : mpz_fdiv_q)(sample->integer, sample->integer, sample->integers[1]);
    } else {
        sample->undefined = true;
        return;
    }
    sample->undefined = clamp(sample) && !g_str_has_suffix(sample->check->operation->name, ".sat");
    expect_integer(sample, 0, sample->integer);
}

static void fixed_product(Sample *sample)
{
    fixed_point(sample, false);
}

static void fixed_quotient(Sample *sample)
{
    fixed_point(sample, true);
}

#define WIDTHS "i1 i7 i32 i64 i65 i128 i256"
#define FIXED_WIDTHS "i7 i32 i64 i128"
#define SIGNED .is_signed = true
#define SIGNED_SCALES .variants = "i32 0|i32 $H|i32 $M", SIGNED
#define UNSIGNED_SCALES .variants = "i32 0|i32 $H|i32 $W"

const Operation integer_operations[] = {
    {"llvm.ctpop", "T : T", WIDTHS, population},
    {"llvm.ctlz", "T : T", WIDTHS, leading_zeros, .variants = "i1 false"},
    {"llvm.cttz", "T : T", WIDTHS, trailing_zeros, .variants = "i1 false"},
    {"llvm.bitreverse", "T : T", WIDTHS, reverse_bits},
    {"llvm.bswap", "T : T", "i16 i32 i48 i64 i128 i256", reverse_bytes},
    {"llvm.fshl", "T : T T T", WIDTHS, funnel_left},
    {"llvm.fshr", "T : T T T", WIDTHS, funnel_right},
    {"llvm.clmul", "T : T T", WIDTHS, wrapping, {.integer = carryless_product}},
    {"llvm.abs", "T : T", WIDTHS, absolute, .variants = "i1 false", SIGNED},
    {"llvm.smin", "T : T T", WIDTHS, wrapping, {.integer = smaller}, SIGNED},
    {"llvm.smax", "T : T T", WIDTHS, wrapping, {.integer = larger}, SIGNED},
    {"llvm.umin", "T : T T", WIDTHS, wrapping, {.integer = smaller}},
    {"llvm.umax", "T : T T", WIDTHS, wrapping, {.integer = larger}},
    {"llvm.scmp", "i8 : T T", WIDTHS, wrapping, {.integer = order}, SIGNED},
    {"llvm.ucmp", "i8 : T T", WIDTHS, wrapping, {.integer = order}},
    {"llvm.sadd.sat", "T : T T", WIDTHS, saturating, {.integer = mpz_add}, SIGNED},
    {"llvm.uadd.sat", "T : T T", WIDTHS, saturating, {.integer = mpz_add}},
    {"llvm.ssub.sat", "T : T T", WIDTHS, saturating, {.integer = mpz_sub}, SIGNED},
    {"llvm.usub.sat", "T : T T", WIDTHS, saturating, {.integer = mpz_sub}},
    {"llvm.sshl.sat", "T : T T", WIDTHS, shift_saturating, .sharpen = shift_in_range, SIGNED},
    {"llvm.ushl.sat", "T : T T", WIDTHS, shift_saturating, .sharpen = shift_in_range},
    {"llvm.sadd.with.overflow", "T i1 : T T", WIDTHS, with_overflow, {.integer = mpz_add}, SIGNED},
    {"llvm.uadd.with.overflow", "T i1 : T T", WIDTHS, with_overflow, {.integer = mpz_add}},
    {"llvm.ssub.with.overflow", "T i1 : T T", WIDTHS, with_overflow, {.integer = mpz_sub}, SIGNED},
    {"llvm.usub.with.overflow", "T i1 : T T", WIDTHS, with_overflow, {.integer = mpz_sub}},
    {"llvm.smul.with.overflow", "T i1 : T T", WIDTHS, with_overflow, {.integer = mpz_mul}, SIGNED},
    {"llvm.umul.with.overflow", "T i1 : T T", WIDTHS, with_overflow, {.integer = mpz_mul}},
    {"llvm.smul.fix", "T : T T", FIXED_WIDTHS, fixed_product, SIGNED_SCALES},
    {"llvm.umul.fix", "T : T T", FIXED_WIDTHS, fixed_product, UNSIGNED_SCALES},
    {"llvm.smul.fix.sat", "T : T T", FIXED_WIDTHS, fixed_product, SIGNED_SCALES},
    {"llvm.umul.fix.sat", "T : T T", FIXED_WIDTHS, fixed_product, UNSIGNED_SCALES},
    {"llvm.sdiv.fix", "T : T T", FIXED_WIDTHS, fixed_quotient, SIGNED_SCALES},
    {"llvm.udiv.fix", "T : T T", FIXED_WIDTHS, fixed_quotient, UNSIGNED_SCALES},
    {"llvm.sdiv.fix.sat", "T : T T", FIXED_WIDTHS, fixed_quotient, SIGNED_SCALES},
    {"llvm.udiv.fix.sat", "T : T T", FIXED_WIDTHS, fixed_quotient, UNSIGNED_SCALES},
    {"sdiv", "T : T T", "i65 i128 i256", division, {.integer = mpz_tdiv_q}, SIGNED},
    {"udiv", "T : T T", "i65 i128 i256", division, {.integer = mpz_tdiv_q}},
    {"srem", "T : T T", "i65 i128 i256", division, {.integer = mpz_tdiv_r}, SIGNED},
    {"urem", "T : T T", "i65 i128 i256", division, {.integer = mpz_tdiv_r}},
    {0},
};
