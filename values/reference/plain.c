/* The integer instructions that every target has, with the flags that make them poison. */
#include "values/reference/operation.h"

#include "ir/instruction.h"

#include <string.h>

static void apply(Sample *sample)
{
    sample->check->operation->with.integer(sample->integer, sample->integers[0], sample->integers[1]);
}

static bool overflows(Sample *sample, bool is_signed)
{
    const Check *check = sample->check;
    for (int i = 0; i < check->operand_count; i++) {
        number_to_integer(sample->integers[i], &check->operands[i], sample->operands[i], is_signed);
    }
    apply(sample);
    return clamp_integer(sample->integer, &check->results[0], is_signed);
}

static void wrapping(Sample *sample)
{
    apply(sample);
    expect_integer(sample, 0, sample->integer);
    expect_poison_if(sample, sample->flags & FLAG_NUW && overflows(sample, false));
    expect_poison_if(sample, sample->flags & FLAG_NSW && overflows(sample, true));
}

static void inclusive_or(Sample *sample)
{
    wrapping(sample);
    mpz_and(sample->integer, sample->integers[0], sample->integers[1]);
    expect_poison_if(sample, sample->flags & FLAG_DISJOINT && mpz_sgn(sample->integer));
}

static void shift_left(mpz_ptr out, mpz_srcptr x, mpz_srcptr distance)
{
    mpz_mul_2exp(out, x, mpz_get_ui(distance));
}

static void shift_right(mpz_ptr out, mpz_srcptr x, mpz_srcptr distance)
{
    mpz_fdiv_q_2exp(out, x, mpz_get_ui(distance));
}

static void shift(Sample *sample)
{
    bool is_too_far = bits_compare(sample->operands[1], (Bits){{sample->check->type.width}}) >= 0;
    if (!is_too_far) {
        wrapping(sample);
    }
    expect_poison_if(sample,
                     is_too_far || (sample->flags & FLAG_EXACT &&
                                    !mpz_divisible_2exp_p(sample->integers[0], sample->operands[1].word[0])));
}

static void first(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    (void)y;
    mpz_set(out, x);
}

static void resize(Sample *sample)
{
    wrapping(sample);
    expect_poison_if(sample, sample->flags & FLAG_NNEG &&
                                 number_is_negative(&sample->check->type, sample->operands[0]));
}

static void compare(Sample *sample)
{
    const char *predicate = sample->variant;
    const Format *format = &sample->check->type;
    bool signs_differ =
        number_is_negative(format, sample->operands[0]) != number_is_negative(format, sample->operands[1]);
    int order = bits_compare(sample->operands[0], sample->operands[1]);
    order = *predicate == 's' && signs_differ ? -order : order;
    const char *holding = order < 0 ? "lt le ne" : order > 0 ? "gt ge ne" : "eq le ge";
    expect_small(sample, 0, strstr(holding, predicate + (*predicate == 's' || *predicate == 'u')) != NULL);
    expect_poison_if(sample, sample->flags & FLAG_SAMESIGN && signs_differ);
}

static void not_both(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    mpz_and(out, x, y);
    mpz_com(out, out);
}

static void count_up(mpz_ptr out, mpz_srcptr x, mpz_srcptr limit)
{
    mpz_add_ui(out, x, 1);
    if (mpz_cmp(x, limit) >= 0) {
        mpz_set_ui(out, 0);
    }
}

static void count_down(mpz_ptr out, mpz_srcptr x, mpz_srcptr limit)
{
    mpz_sub_ui(out, x, 1);
    if (!mpz_sgn(x) || mpz_cmp(x, limit) > 0) {
        mpz_set(out, limit);
    }
}

static void subtract_if_possible(mpz_ptr out, mpz_srcptr x, mpz_srcptr y)
{
    mpz_sub(out, x, y);
    if (mpz_sgn(out) < 0) {
        mpz_set(out, x);
    }
}

#define BINARY "T : T T", "i32"
#define CAST "U : T", "i32", resize, {.integer = first}, .others = "i32"

const Operation plain_operations[] = {
    {"add", BINARY, wrapping, {.integer = mpz_add}},
    {"sub", BINARY, wrapping, {.integer = mpz_sub}},
    {"mul", BINARY, wrapping, {.integer = mpz_mul}},
    {"and", BINARY, wrapping, {.integer = mpz_and}},
    {"or", BINARY, inclusive_or, {.integer = mpz_ior}},
    {"xor", BINARY, wrapping, {.integer = mpz_xor}},
    {"shl", BINARY, shift, {.integer = shift_left}},
    {"lshr", BINARY, shift, {.integer = shift_right}},
    {"ashr", BINARY, shift, {.integer = shift_right}, .is_signed = true},
    {"trunc", CAST},
    {"zext", CAST},
    {"sext", CAST, .is_signed = true},
    {"icmp", "i1 : T T", "i32", compare, .variants = "eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle"},
    {"atomicrmw nand", BINARY, wrapping, {.integer = not_both}},
    {"atomicrmw uinc_wrap", BINARY, wrapping, {.integer = count_up}},
    {"atomicrmw udec_wrap", BINARY, wrapping, {.integer = count_down}},
    {"atomicrmw usub_cond", BINARY, wrapping, {.integer = subtract_if_possible}},
    {0},
};
