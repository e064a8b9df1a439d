/* Computes on half and bfloat in a wider type. Float has more than twice their digits, so rounding twice is
 * harmless for +, -, *, / and sqrt. */
#include "fallback/expansion.h"
#include "fallback/rewrite.h"

static Value narrowed(Emitter *e, Type type, Value x)
{
    if (type_of(x) == type || is_float(type)) {
        return type_of(x) == type ? x : resize(e, type, x);
    }
    Value first = narrowed(e, LLVMStructGetTypeAtIndex(type, 0), member(e, x, 0));
    return pair(e, first, narrowed(e, LLVMStructGetTypeAtIndex(type, 1), member(e, x, 1)));
}

/* The product is exact in the wider type. The sum is rounded to odd, so that the second rounding is right. */
static Value fused_in_wider_type(Emitter *e, const Site *site)
{
    Type wide = type_class(site->result) == ON_HALF ? float_type(e) : double_type(e);
    Value x[3];
    for (unsigned i = 0; i < 3; i++) {
        x[i] = resize(e, wide, site->operands[i]);
    }
    Value product = multiply(e, x[0], x[1]);
    Value sum = add(e, product, x[2]);
    Value addend = subtract(e, sum, product);
    Value lost = subtract(e, product, subtract(e, sum, addend));
    Value error = add(e, lost, subtract(e, x[2], addend));

    Value word = bits(e, sum);
    Value overshot = is_negative(e, bit_xor(e, word, bits(e, error)));
    Value odd = bit_or(e, subtract(e, word, resize(e, type_of(word), overshot)), like(word, 1));
    Value inexact = greater(e, absolute(e, error), like(error, 0));
    return resize(e, site->result, from_bits(e, wide, choose(e, inexact, odd, word)));
}

/* These must keep a NaN's bits, which a conversion would not. */
static Value on_bits(Emitter *e, const Site *site)
{
    Type word = int_type(e, width_of(site->result));
    Value sign = single_bit(word, width_of(word) - 1);
    Value x = bits(e, site->operands[site->count - 1]);
    if (site_is(site, "select")) {
        return choose(e, site->operands[0], bits(e, site->operands[1]), x);
    }
    if (site_is(site, "fneg")) {
        return bit_xor(e, x, sign);
    }
    return site_is(site, "llvm.fabs") ? bit_and(e, x, bit_not(e, sign)) : frozen(e, x);
}

Rewrite rewrite_by_promotion(Emitter *e, const Site *site)
{
    Type narrow = site_type(site);
    if (!is_elementwise(site) || !(type_class(narrow) & ON_NARROW) || site_is(site, "fpext")) {
        return (Rewrite){0};
    }
    if (site_is(site, "llvm.fma")) {
        return (Rewrite){"promote", fused_in_wider_type(e, site)};
    }
    if (site_is(site, "select") || site_is(site, "freeze") || site_is(site, "fneg") ||
        site_is(site, "llvm.fabs")) {
        return (Rewrite){"promote", from_bits(e, narrow, on_bits(e, site))};
    }
    Site wide = *site;
    wide.result = result_with(e, site->result, narrow, float_type(e));
    for (unsigned i = 0; i < site->count; i++) {
        if (type_of(site->operands[i]) == narrow) {
            wide.operands[i] = resize(e, float_type(e), site->operands[i]);
        }
    }
    /* The target's own float operation may be one of those that it gets wrong. */
    const Expansion *row = expansion_find(site->operation, float_type(e), wide.result);
    Value x = row ? expansion_emit(e, row, wide.result, wide.operands) : site_emit(e, &wide);
    return (Rewrite){"promote", narrowed(e, site->result, x)};
}
