/* The elementary functions. Half and bfloat are computed in float by the driver. */
#include "fallback/expansion.h"
#include "fallback/maths/functions.h"

enum {
    ON_NATIVE = ON_FLOAT | ON_DOUBLE
};

const Expansion maths_expansions[] = {
    {"llvm.pow", ON_NATIVE, .outlined = true, .binary = expand_pow},
    {"llvm.powi", ON_NATIVE, .outlined = true, .binary = expand_powi},
    {"llvm.exp", ON_NATIVE, .outlined = true, .unary = expand_exp},
    {"llvm.exp2", ON_NATIVE, .outlined = true, .unary = expand_exp2},
    {"llvm.exp10", ON_NATIVE, .outlined = true, .unary = expand_exp10},
    {"llvm.log", ON_NATIVE, .outlined = true, .unary = expand_log},
    {"llvm.log2", ON_NATIVE, .outlined = true, .unary = expand_log2},
    {"llvm.log10", ON_NATIVE, .outlined = true, .unary = expand_log10},
    {"llvm.sin", ON_NATIVE, .outlined = true, .unary = expand_sin},
    {"llvm.cos", ON_NATIVE, .outlined = true, .unary = expand_cos},
    {"llvm.tan", ON_NATIVE, .outlined = true, .unary = expand_tan},
    {"llvm.asin", ON_NATIVE, .outlined = true, .unary = expand_asin},
    {"llvm.acos", ON_NATIVE, .outlined = true, .unary = expand_acos},
    {"llvm.atan", ON_NATIVE, .outlined = true, .unary = expand_atan},
    {"llvm.atan2", ON_NATIVE, .outlined = true, .binary = expand_atan2},
    {"llvm.sinh", ON_NATIVE, .outlined = true, .unary = expand_sinh},
    {"llvm.cosh", ON_NATIVE, .outlined = true, .unary = expand_cosh},
    {"llvm.tanh", ON_NATIVE, .outlined = true, .unary = expand_tanh},
    /* These outline themselves. */
    {"llvm.sincos", ON_NATIVE, .unary = expand_sincos},
    {"llvm.sincospi", ON_NATIVE, .unary = expand_sincospi},
    {0},
};
