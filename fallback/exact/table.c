/* The float operations and conversions that have one right answer, and fp128 in software. */
#include "fallback/exact/exact.h"
#include "fallback/expansion.h"

#define OUTLINED .outlined = true

const Expansion exact_expansions[] = {
    {"llvm.copysign", ON_FLOATS, .binary = exact_copysign},
    {"llvm.fabs", ON_NARROW | ON_FP128, .unary = exact_fabs},
    {"fneg", ON_NARROW | ON_FP128, .unary = exact_fneg},
    {"llvm.minimum", ON_FLOATS, .binary = exact_minimum},
    {"llvm.maximum", ON_FLOATS, .binary = exact_maximum},
    {"llvm.minimumnum", ON_FLOATS, .binary = exact_minimumnum},
    {"llvm.maximumnum", ON_FLOATS, .binary = exact_maximumnum},
    /* Outside strict FP, any operation may treat a signalling NaN as a quiet one. */
    {"llvm.minnum", ON_FLOATS, .binary = exact_minimumnum},
    {"llvm.maxnum", ON_FLOATS, .binary = exact_maximumnum},
    {"llvm.is.fpclass", ON_FLOATS, .binary = exact_is_fpclass},
    {"llvm.canonicalize", ON_FLOATS, .unary = exact_canonicalize},

    {"llvm.trunc", ON_FLOATS, .unary = exact_trunc},
    {"llvm.floor", ON_FLOATS, .unary = exact_floor},
    {"llvm.ceil", ON_FLOATS, .unary = exact_ceil},
    {"llvm.round", ON_FLOATS, .unary = exact_round},
    /* Outside strict FP, the rounding mode is to nearest. */
    {"llvm.roundeven", ON_FLOATS, .unary = exact_roundeven},
    {"llvm.rint", ON_FLOATS, .unary = exact_roundeven},
    {"llvm.nearbyint", ON_FLOATS, .unary = exact_roundeven},
    {"llvm.lround", ON_FLOATS, OUTLINED, .unary = exact_lround},
    {"llvm.llround", ON_FLOATS, OUTLINED, .unary = exact_lround},
    {"llvm.lrint", ON_FLOATS, OUTLINED, .unary = exact_lrint},
    {"llvm.llrint", ON_FLOATS, OUTLINED, .unary = exact_lrint},
    /* Inline, since SPIR-V handles returned structs badly. */
    {"llvm.modf", ON_FLOATS, .unary = exact_modf},
    {"llvm.frexp", ON_FLOATS, .unary = exact_frexp},
    {"llvm.ldexp", ON_FLOATS, OUTLINED, .binary = exact_ldexp},
    {"frem", ON_FLOATS, OUTLINED, .binary = exact_frem},

    {"fpext", ON_BFLOAT, ON_FLOAT, .unary = exact_bfloat_to_float},
    {"fptrunc", ON_FLOAT, ON_BFLOAT, .unary = exact_float_to_bfloat},
    {"fpext", ON_FLOATS, ON_FLOATS, OUTLINED, .unary = exact_resize},
    {"fptrunc", ON_FLOATS, ON_FLOATS, OUTLINED, .unary = exact_resize},
    {"llvm.fptrunc.round", ON_FLOATS, ON_FLOATS, .binary = exact_fptrunc_round},
    {"fptosi", ON_FLOATS, .unary = exact_fptosi},
    {"fptoui", ON_FLOATS, .unary = exact_fptoui},
    {"llvm.fptosi.sat", ON_FLOATS, .unary = exact_fptosi_sat},
    {"llvm.fptoui.sat", ON_FLOATS, .unary = exact_fptoui_sat},
    {"sitofp", ON_INTEGER, ON_FLOATS, OUTLINED, .unary = exact_sitofp},
    {"uitofp", ON_INTEGER, ON_FLOATS, OUTLINED, .unary = exact_uitofp},

    {"fadd", ON_FP128, OUTLINED, .binary = exact_fadd},
    {"fsub", ON_FP128, OUTLINED, .binary = exact_fsub},
    {"fmul", ON_FP128, OUTLINED, .binary = exact_fmul},
    {"fdiv", ON_FP128, OUTLINED, .binary = exact_fdiv},
    {"fcmp", ON_FP128, .binary = exact_fcmp},
    {"llvm.sqrt", ON_FP128, OUTLINED, .unary = exact_sqrt},
    /* In a wider type, half and bfloat would be rounded twice. */
    {"llvm.fma", ON_NARROW | ON_FP128, OUTLINED, .ternary = exact_fma},
    {"llvm.fmuladd", ON_FP128, OUTLINED, .ternary = exact_fma},
    {0},
};
