/* The float operations and conversions that have one right answer, as the LangRef defines them. */
#include "values/reference/inputs.h"

#include "ir/instruction.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The scratch value was rounded toward zero. Making it odd if inexact keeps a second rounding correct. */
static void expect_rounded(Sample *sample, int inexact)
{
    if (inexact && mpfr_regular_p(sample->real) && mpfr_min_prec(sample->real) < EXACT_PRECISION) {
        (mpfr_signbit(sample->real) ? mpfr_nextbelow : mpfr_nextabove)(sample->real);
    }
    expect_real(sample, 0, sample->real, MPFR_RNDN);
}

static void unary(Sample *sample)
{
    expect_rounded(sample, sample->check->operation->with.unary(sample->real, sample->reals[0], MPFR_RNDZ));
}

static void binary(Sample *sample)
{
    const Operation *operation = sample->check->operation;
    expect_rounded(sample,
                   operation->with.binary(sample->real, sample->reals[0], sample->reals[1], MPFR_RNDZ));
}

static void fused_multiply_add(Sample *sample)
{
    mpfr_t *x = sample->reals;
    expect_rounded(sample, mpfr_fma(sample->real, x[0], x[1], x[2], MPFR_RNDZ));
}

/* Sign operations keep even a NaN's other bits. */
static void expect_sign(Sample *sample, bool negative)
{
    const Format *format = &sample->check->type;
    Bits x = sample->operands[0];
    expect_bits(sample, 0, number_is_negative(format, x) == negative ? x : bits_flip(x, format->width - 1));
}

static void copy_sign(Sample *sample)
{
    expect_sign(sample, number_is_negative(&sample->check->type, sample->operands[1]));
}

static void absolute(Sample *sample)
{
    expect_sign(sample, false);
}

static void negate(Sample *sample)
{
    expect_sign(sample, !number_is_negative(&sample->check->type, sample->operands[0]));
}

static void binary_where_nan_wins(Sample *sample)
{
    binary(sample);
    if (mpfr_unordered_p(sample->reals[0], sample->reals[1])) {
        sample->expected[0].kind = EXPECT_NAN;
    }
}

static void round_to_integral(mpfr_t out, const mpfr_t x, mpfr_rnd_t rounding)
{
    if (rounding == MPFR_RNDNA) {
        mpfr_round(out, x);
    } else {
        mpfr_rint(out, x, rounding);
    }
}

static void to_integral(Sample *sample)
{
    round_to_integral(sample->real, sample->reals[0], sample->check->operation->with.rounding);
    expect_rounded(sample, 0);
}

/* Says whether the value was in the result's range. */
static bool expect_saturated(Sample *sample)
{
    const Operation *operation = sample->check->operation;
    round_to_integral(sample->real, sample->reals[0], operation->with.rounding);
    if (mpfr_nan_p(sample->real)) {
        expect_small(sample, 0, 0);
        return false;
    }
    if (mpfr_inf_p(sample->real) ||
        (mpfr_regular_p(sample->real) && mpfr_get_exp(sample->real) > BITS_WIDTH)) {
        mpfr_set_si_2exp(sample->real, mpfr_signbit(sample->real) ? -1 : 1, BITS_WIDTH, MPFR_RNDN);
    }
    mpfr_get_z(sample->integer, sample->real, MPFR_RNDZ);
    bool outside = clamp_integer(sample->integer, &sample->check->results[0], operation->is_signed);
    expect_integer(sample, 0, sample->integer);
    return !outside;
}

static void to_integer_saturating(Sample *sample)
{
    expect_saturated(sample);
}

static void to_integer(Sample *sample)
{
    if (!expect_saturated(sample)) {
        sample->expected[0].kind = EXPECT_ANYTHING;
    }
}

static void from_integer(Sample *sample)
{
    expect_rounded(sample, mpfr_set_z(sample->real, sample->integers[0], MPFR_RNDZ));
    expect_poison_if(sample, sample->flags & FLAG_NNEG &&
                                 number_is_negative(&sample->check->type, sample->operands[0]));
}

static void convert(Sample *sample)
{
    static const struct {
        const char *name;
        mpfr_rnd_t rounding;
    } modes[] = {
        {"towardzero", MPFR_RNDZ}, {"upward", MPFR_RNDU}, {"downward", MPFR_RNDD}, {"away", MPFR_RNDNA}};
    mpfr_rnd_t rounding = MPFR_RNDN;
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        rounding = strstr(sample->variant, modes[i].name) ? modes[i].rounding : rounding;
    }
    expect_real(sample, 0, sample->reals[0], rounding);
}

static void scale(Sample *sample)
{
    double wanted = mpz_get_d(sample->integers[1]);
    long exponent = (long)CLAMP(wanted, -100000, 100000); /* beyond every format, within MPFR's range */
    expect_rounded(sample, mpfr_mul_2si(sample->real, sample->reals[0], exponent, MPFR_RNDZ));
}

static void split_exponent(Sample *sample)
{
    mpfr_exp_t exponent = 0;
    expect_rounded(sample, mpfr_frexp(&exponent, sample->real, sample->reals[0], MPFR_RNDZ));
    expect_small(sample, 1, exponent);
    if (!mpfr_number_p(sample->reals[0])) {
        sample->expected[1].kind = EXPECT_ANYTHING;
    }
}

static void split_fraction(Sample *sample)
{
    MPFR_DECL_INIT(whole, EXACT_PRECISION);
    mpfr_modf(whole, sample->real, sample->reals[0], MPFR_RNDZ);
    expect_rounded(sample, 0);
    expect_real(sample, 1, whole, MPFR_RNDN);
}

static void canonical(Sample *sample)
{
    expect_bits(sample, 0, sample->operands[0]);
    if (mpfr_nan_p(sample->reals[0])) {
        sample->expected[0].kind = EXPECT_QUIET;
    }
}

/* The mask's bits: signalling NaN, quiet NaN, then the eight classes from -infinity to +infinity. */
static void classify(Sample *sample)
{
    const Format *format = &sample->check->type;
    mpfr_srcptr x = sample->reals[0];
    int bit = bits_test(sample->operands[0], format->precision - 2);
    if (!mpfr_nan_p(x)) {
        int size = mpfr_zero_p(x)  ? 0
                   : mpfr_inf_p(x) ? 3
                                   : 1 + (mpfr_get_exp(x) > 1 - format_max_exponent(format));
        bit = mpfr_signbit(x) ? 5 - size : 6 + size;
    }
    expect_small(sample, 0, (strtol(sample->variant + strlen("i32"), NULL, 10) >> bit) & 1);
}

static void compare(Sample *sample)
{
    const char *predicate = sample->variant;
    bool is_constant = predicate[0] == 't' || predicate[0] == 'f';
    if (is_constant || mpfr_unordered_p(sample->reals[0], sample->reals[1])) {
        expect_small(sample, 0, predicate[0] == 'u' || predicate[0] == 't');
        return;
    }
    int order = mpfr_cmp(sample->reals[0], sample->reals[1]);
    const char *holding = order < 0 ? "lt le ne rd" : order > 0 ? "gt ge ne rd" : "eq le ge rd";
    expect_small(sample, 0, strstr(holding, predicate + 1) != NULL);
}

static void to_any_exponent(const Check *check, GRand *random, Bits *operands)
{
    MPFR_DECL_INIT(x, 128);
    number_to_real(x, &check->type, operands[0]);
    int top = format_max_exponent(&check->type);
    int target =
        g_rand_int_range(random, -top - check->type.precision, g_rand_boolean(random) ? top + 3 : 4 - top);
    int64_t distance = target - (mpfr_regular_p(x) ? mpfr_get_exp(x) : 0);
    operands[1] = bits_field((Bits){{distance}}, 0, check->operands[1].width);
}

static void near_a_half(const Check *check, GRand *random, Bits *operands)
{
    MPFR_DECL_INIT(x, 128);
    number_to_real(x, &check->type, operands[0]);
    mpfr_floor(x, x);
    mpfr_add_d(x, x, 0.5, MPFR_RNDN);
    operands[0] = inputs_near(&check->type, random, x);
}

static void cancel_the_product(const Check *check, GRand *random, Bits *operands)
{
    MPFR_DECL_INIT(x, 256);
    MPFR_DECL_INIT(y, 128);
    number_to_real(x, &check->type, operands[0]);
    number_to_real(y, &check->type, operands[1]);
    mpfr_mul(x, x, y, MPFR_RNDN);
    mpfr_neg(x, x, MPFR_RNDN);
    int reach = 2 * check->type.precision + 4;
    mpfr_mul_2si(x, x, g_rand_boolean(random) ? 0 : g_rand_int_range(random, -reach, reach), MPFR_RNDN);
    operands[2] = inputs_near(&check->type, random, x);
}

#define INTEGERS "i8 i32 i64 i128 i256"
#define LONGS .others = "i32 i64", .is_signed = true
#define MODE(name) "metadata !\"round." name "\""

const Operation float_operations[] = {
    {"llvm.copysign", "T : T T", ALL_FLOATS, copy_sign},
    {"llvm.fabs", "T : T", "half bfloat fp128", absolute},
    {"fneg", "T : T", "half bfloat fp128", negate},
    {"llvm.minimum", "T : T T", ALL_FLOATS, binary_where_nan_wins, {.binary = mpfr_min}},
    {"llvm.maximum", "T : T T", ALL_FLOATS, binary_where_nan_wins, {.binary = mpfr_max}},
    {"llvm.minnum", "T : T T", ALL_FLOATS, binary, {.binary = mpfr_min}},
    {"llvm.maxnum", "T : T T", ALL_FLOATS, binary, {.binary = mpfr_max}},
    {"llvm.minimumnum", "T : T T", ALL_FLOATS, binary, {.binary = mpfr_min}},
    {"llvm.maximumnum", "T : T T", ALL_FLOATS, binary, {.binary = mpfr_max}},
    {"llvm.trunc", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDZ}, {trunc}},
    {"llvm.floor", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDD}, {floor}},
    {"llvm.ceil", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDU}, {ceil}},
    {"llvm.round", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDNA}, {round}, near_a_half},
    {"llvm.roundeven", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDN}, {rint}, near_a_half},
    {"llvm.rint", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDN}, {rint}, near_a_half},
    {"llvm.nearbyint", "T : T", ALL_FLOATS, to_integral, {.rounding = MPFR_RNDN}, {rint}, near_a_half},
    {"llvm.lround", "U : T", ALL_FLOATS, to_integer, {.rounding = MPFR_RNDNA}, {0}, near_a_half, LONGS},
    {"llvm.llround", "i64 : T", ALL_FLOATS, to_integer, {.rounding = MPFR_RNDNA}, .is_signed = true},
    {"llvm.lrint", "U : T", ALL_FLOATS, to_integer, {.rounding = MPFR_RNDN}, {0}, near_a_half, LONGS},
    {"llvm.llrint", "i64 : T", ALL_FLOATS, to_integer, {.rounding = MPFR_RNDN}, .is_signed = true},
    {"frem", "T : T T", ALL_FLOATS, binary, {.binary = mpfr_fmod}},
    {"llvm.ldexp", "T : T U", ALL_FLOATS, scale, .sharpen = to_any_exponent, LONGS},
    {"llvm.frexp", "T i32 : T", ALL_FLOATS, split_exponent},
    {"llvm.modf", "T T : T", ALL_FLOATS, split_fraction},
    /* No two classes are in the same masks, and each is in some and out of others. */
    {"llvm.is.fpclass", "i1 : T", ALL_FLOATS, classify, .variants = "i32 341|i32 614|i32 120|i32 896"},
    {"llvm.canonicalize", "T : T", ALL_FLOATS, canonical},

    {"fpext", "U : T", ALL_FLOATS, convert, .others = ALL_FLOATS},
    {"fptrunc", "U : T", ALL_FLOATS, convert, .others = ALL_FLOATS},
    {"llvm.fptrunc.round", "U : T", ALL_FLOATS, convert, .others = ALL_FLOATS,
     .variants = MODE("tonearest") "|" MODE("towardzero") "|" MODE("upward") "|" MODE("downward") "|" MODE(
         "tonearestaway")},
    {"fptosi",
     "U : T",
     ALL_FLOATS,
     to_integer,
     {.rounding = MPFR_RNDZ},
     .others = INTEGERS,
     .is_signed = true},
    {"fptoui", "U : T", ALL_FLOATS, to_integer, {.rounding = MPFR_RNDZ}, .others = INTEGERS},
    {"llvm.fptosi.sat",
     "U : T",
     ALL_FLOATS,
     to_integer_saturating,
     {.rounding = MPFR_RNDZ},
     .others = INTEGERS,
     .is_signed = true},
    {"llvm.fptoui.sat",
     "U : T",
     ALL_FLOATS,
     to_integer_saturating,
     {.rounding = MPFR_RNDZ},
     .others = INTEGERS},
    {"sitofp", "U : T", "i1 " INTEGERS, from_integer, .others = ALL_FLOATS, .is_signed = true},
    {"uitofp", "U : T", "i1 " INTEGERS, from_integer, .others = ALL_FLOATS},

    {"fadd", "T : T T", "half bfloat fp128", binary, {.binary = mpfr_add}},
    {"fsub", "T : T T", "half bfloat fp128", binary, {.binary = mpfr_sub}},
    {"fmul", "T : T T", "half bfloat fp128", binary, {.binary = mpfr_mul}},
    {"fdiv", "T : T T", "half bfloat fp128", binary, {.binary = mpfr_div}},
    {"llvm.sqrt", "T : T", "half bfloat fp128", unary, {mpfr_sqrt}},
    {"llvm.fma", "T : T T T", "half bfloat fp128", fused_multiply_add, .sharpen = cancel_the_product},
    {"fcmp", "i1 : T T", "half bfloat fp128", compare,
     .variants = "oeq|ogt|oge|olt|ole|one|ord|ueq|ugt|uge|ult|ule|une|uno"},
    {0},
};
