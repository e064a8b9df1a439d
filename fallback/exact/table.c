/* The float operations and conversions that have one right answer, and fp128 in software. */
#include "fallback/exact/exact.h"
#include "fallback/expansion.h"

/* A long expansion, in a function of its own. */
typedef struct {
    Expansion row;
    Type result, operands[3];
} Routine;

/* Some targets can load and store these but not pass them: NVPTX up to LLVM 19 crashes on an fp128 parameter.
 */
static Type passed_as(Emitter *e, Type type)
{
    return type_class(type) & (ON_BFLOAT | ON_FP128) ? int_type(e, width_of(type)) : type;
}

static Value emit_routine(Emitter *e, Value *parameters, const void *data)
{
    const Routine *routine = data;
    Value operands[COUNT(routine->operands)] = {0};
    for (size_t i = 0; i < COUNT(operands) && routine->operands[i]; i++) {
        operands[i] = from_bits(e, routine->operands[i], parameters[i]);
    }
    return from_bits(e, e->result, expansion_emit(e, &routine->row, routine->result, operands));
}

static Value call(Emitter *e, Expansion row, Value *operands, unsigned count)
{
    Routine routine = {row, e->result};
    for (unsigned i = 0; i < count; i++) {
        routine.operands[i] = type_of(operands[i]);
        operands[i] = from_bits(e, passed_as(e, routine.operands[i]), operands[i]);
    }
    Value result =
        outline(e, row.operation, passed_as(e, e->result), operands, count, emit_routine, &routine);
    return from_bits(e, e->result, result);
}

/* Each defines call_NAME, which calls a routine made of exact_NAME. */
#define UNARY_ROUTINE(name)                                                                                  \
    static Value call_##name(Emitter *e, Value x)                                                            \
    {                                                                                                        \
        return call(e, (Expansion){#name, .unary = exact_##name}, &x, 1);                                    \
    }
#define BINARY_ROUTINE(name)                                                                                 \
    static Value call_##name(Emitter *e, Value x, Value y)                                                   \
    {                                                                                                        \
        return call(e, (Expansion){#name, .binary = exact_##name}, (Value[]){x, y}, 2);                      \
    }

UNARY_ROUTINE(lround)
UNARY_ROUTINE(lrint)
UNARY_ROUTINE(resize)
UNARY_ROUTINE(sitofp)
UNARY_ROUTINE(uitofp)
UNARY_ROUTINE(sqrt)
BINARY_ROUTINE(ldexp)
BINARY_ROUTINE(frem)
BINARY_ROUTINE(fadd)
BINARY_ROUTINE(fsub)
BINARY_ROUTINE(fmul)
BINARY_ROUTINE(fdiv)

static Value call_fma(Emitter *e, Value x, Value y, Value z)
{
    return call(e, (Expansion){"fma", .ternary = exact_fma}, (Value[]){x, y, z}, 3);
}

const Expansion exact_expansions[] = {
    {"llvm.copysign", ON_FLOATS, .binary = exact_copysign, .keeps_subnormals = true},
    {"llvm.fabs", ON_NARROW | ON_FP128, .unary = exact_fabs, .keeps_subnormals = true},
    {"fneg", ON_NARROW | ON_FP128, .unary = exact_fneg, .keeps_subnormals = true},
    {"llvm.minimum", ON_FLOATS, .binary = exact_minimum},
    {"llvm.maximum", ON_FLOATS, .binary = exact_maximum},
    {"llvm.minimumnum", ON_FLOATS, .binary = exact_minimumnum},
    {"llvm.maximumnum", ON_FLOATS, .binary = exact_maximumnum},
    /* Outside strict FP, any operation may treat a signalling NaN as a quiet one. */
    {"llvm.minnum", ON_FLOATS, .binary = exact_minimumnum},
    {"llvm.maxnum", ON_FLOATS, .binary = exact_maximumnum},
    {"llvm.is.fpclass", ON_FLOATS, .binary = exact_is_fpclass, .keeps_subnormals = true},
    {"llvm.canonicalize", ON_FLOATS, .unary = exact_canonicalize},

    {"llvm.trunc", ON_FLOATS, .unary = exact_trunc},
    {"llvm.floor", ON_FLOATS, .unary = exact_floor},
    {"llvm.ceil", ON_FLOATS, .unary = exact_ceil},
    {"llvm.round", ON_FLOATS, .unary = exact_round},
    /* Outside strict FP, the rounding mode is to nearest. */
    {"llvm.roundeven", ON_FLOATS, .unary = exact_roundeven},
    {"llvm.rint", ON_FLOATS, .unary = exact_roundeven},
    {"llvm.nearbyint", ON_FLOATS, .unary = exact_roundeven},
    {"llvm.lround", ON_FLOATS, .unary = call_lround, .delegates = true},
    {"llvm.llround", ON_FLOATS, .unary = call_lround, .delegates = true},
    {"llvm.lrint", ON_FLOATS, .unary = call_lrint, .delegates = true},
    {"llvm.llrint", ON_FLOATS, .unary = call_lrint, .delegates = true},
    /* Inline, since SPIR-V handles returned structs badly. */
    {"llvm.modf", ON_FLOATS, .unary = exact_modf},
    {"llvm.frexp", ON_FLOATS, .unary = exact_frexp},
    {"llvm.ldexp", ON_FLOATS, .binary = call_ldexp, .delegates = true},
    {"frem", ON_FLOATS, .binary = call_frem, .delegates = true},

    {"fpext", ON_BFLOAT, ON_FLOAT, .unary = exact_bfloat_to_float},
    {"fptrunc", ON_FLOAT, ON_BFLOAT, .unary = exact_float_to_bfloat},
    {"fpext", ON_FLOATS, ON_FLOATS, .unary = call_resize, .delegates = true},
    {"fptrunc", ON_FLOATS, ON_FLOATS, .unary = call_resize, .delegates = true},
    {"llvm.fptrunc.round", ON_FLOATS, ON_FLOATS, .binary = exact_fptrunc_round},
    {"fptosi", ON_FLOATS, .unary = exact_fptosi},
    {"fptoui", ON_FLOATS, .unary = exact_fptoui},
    {"llvm.fptosi.sat", ON_FLOATS, .unary = exact_fptosi_sat},
    {"llvm.fptoui.sat", ON_FLOATS, .unary = exact_fptoui_sat},
    {"sitofp", ON_INTEGER, ON_FLOATS, .unary = call_sitofp, .delegates = true},
    {"uitofp", ON_INTEGER, ON_FLOATS, .unary = call_uitofp, .delegates = true},

    {"fadd", ON_FP128, .binary = call_fadd, .delegates = true},
    {"fsub", ON_FP128, .binary = call_fsub, .delegates = true},
    {"fmul", ON_FP128, .binary = call_fmul, .delegates = true},
    {"fdiv", ON_FP128, .binary = call_fdiv, .delegates = true},
    {"fcmp", ON_FP128, .binary = exact_fcmp},
    {"llvm.sqrt", ON_FP128, .unary = call_sqrt, .delegates = true},
    /* In a wider type, half and bfloat would be rounded twice. */
    {"llvm.fma", ON_NARROW | ON_FP128, .ternary = call_fma, .delegates = true},
    {"llvm.fmuladd", ON_FP128, .ternary = call_fma, .delegates = true},
    {0},
};
