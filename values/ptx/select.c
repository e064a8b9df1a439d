/* Comparisons, tests, and the choices that follow from them. */
#include "values/ptx/machine.h"
#include "values/ptx/real.h"

#include <math.h>

static bool compare(const PtxOpcode *opcode, guint64 first, guint64 second)
{
    const PtxType *type = opcode->source;
    if (type->kind != PTX_FLOAT) {
        __int128 difference = ptx_integer(type, first) - ptx_integer(type, second);
        return opcode->flags & (difference < 0 ? PTX_LESS : difference > 0 ? PTX_GREATER : PTX_EQUAL);
    }
    double a = ptx_real_input(opcode, type, first);
    double b = ptx_real_input(opcode, type, second);
    return opcode->flags & (a < b ? PTX_LESS : a > b ? PTX_GREATER : a == b ? PTX_EQUAL : PTX_UNORDERED);
}

static bool combine(const PtxOpcode *opcode, bool answer, bool other)
{
    return opcode->flags & PTX_AND   ? answer && other
           : opcode->flags & PTX_OR  ? answer || other
           : opcode->flags & PTX_XOR ? answer != other
                                     : answer;
}

static guint64 set_predicate(const PtxOpcode *opcode, const guint64 *x)
{
    return combine(opcode, compare(opcode, x[0], x[1]), x[2]);
}

/* The second gets the upper lanes' answer, or for a scalar the opposite of the first. */
static void set_two_predicates(PtxMachine *machine, const PtxInstruction *instruction)
{
    const PtxOpcode *opcode = instruction->opcode;
    const PtxOperand *operands = instruction->operands;
    guint64 a = ptx_read(machine, &operands[2]);
    guint64 b = ptx_read(machine, &operands[3]);
    bool other = instruction->count > 4 && ptx_read(machine, &operands[4]);
    guint64 mask = ptx_mask(opcode->type->width);
    bool first = compare(opcode, a & mask, b & mask);
    bool second = opcode->type->lanes > 1 ? compare(opcode, a >> 16, b >> 16) : !first;
    ptx_write(machine, &operands[0], combine(opcode, first, other));
    ptx_write(machine, &operands[1], combine(opcode, second, other));
}

static guint64 set_value(const PtxOpcode *opcode, const guint64 *x)
{
    guint64 answer = set_predicate(opcode, x);
    return opcode->type->kind == PTX_FLOAT ? ptx_real_result(opcode, (double)answer) : -answer;
}

static guint64 select_by_predicate(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[2] ? x[0] : x[1];
}

static guint64 select_by_sign(const PtxOpcode *opcode, const guint64 *x)
{
    const PtxType *type = opcode->source;
    bool is_first =
        type->kind == PTX_FLOAT ? ptx_real_input(opcode, type, x[2]) >= 0 : ptx_integer(type, x[2]) >= 0;
    return is_first ? x[0] : x[1];
}

/* Zero counts as normal. */
static guint64 test(const PtxOpcode *opcode, const guint64 *x)
{
    double value = ptx_real_value(opcode->type, x[0]);
    PtxFlag answer = isnan(value)                                ? PTX_UNORDERED
                     : isinf(value)                              ? PTX_INFINITE
                     : ptx_real_is_subnormal(opcode->type, x[0]) ? PTX_SUBNORMAL
                                                                 : PTX_NORMAL;
    return (opcode->flags & answer) != 0;
}

#define FLOAT_RELATION ".((eq|ne|lt|le|gt|ge)u?|num|nan)"
#define LOGIC ".(and|or|xor)"
/* `logic` and `result` stand between the relation and the operands' type. */
#define COMPARISON(logic, result)                                                                            \
    ".(eq|ne)" logic result PTX_WORDS "|.(eq|ne|lt|le|gt|ge)" logic result PTX_INTEGERS                      \
    "|.(lo|ls|hi|hs)" logic result ".u(16|32|64)|" FLOAT_RELATION logic "((.ftz)?" result ".f32|" result     \
    ".f64)"
#define NARROW_COMPARISON(logic, lanes) FLOAT_RELATION logic "((.ftz)?.f16|.bf16)" lanes
#define SELECTED "(" PTX_WORDS "|" PTX_INTEGERS "|.f(32|64))"

const PtxForm ptx_select_forms[] = {
    {"setp", COMPARISON("", "") "|" NARROW_COMPARISON("", ""), "p,a,a", set_predicate},
    {"setp", COMPARISON(LOGIC, "") "|" NARROW_COMPARISON(LOGIC, ""), "p,a,a,p", set_predicate},
    {"setp", COMPARISON("", "") "|" NARROW_COMPARISON("", "x2"), "p|p,a,a", .execute = set_two_predicates},
    {"setp", COMPARISON(LOGIC, "") "|" NARROW_COMPARISON(LOGIC, "x2"), "p|p,a,a,p",
     .execute = set_two_predicates},
    {"set", COMPARISON("", ".[usf]32") "|" FLOAT_RELATION ".[us]32.b?f16(x2)?", "a,b,b", set_value},
    {"set", COMPARISON(LOGIC, ".[usf]32"), "a,b,b,p", set_value},
    {"selp", SELECTED, "a,a,a,p", select_by_predicate},
    {"slct", SELECTED ".s32|(.ftz)?" SELECTED ".f32", "a,a,a,b", select_by_sign},
    {"testp", ".(finite|infinite|number|notanumber|normal|subnormal).f(32|64)", "p,a", test},
    {0},
};
