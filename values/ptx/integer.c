/* Integer arithmetic. Numbers are widened to 128 bits, and what is written is cut to its register. */
#include "values/ptx/machine.h"

typedef unsigned __int128 Wide;

static __int128 number(const PtxOpcode *opcode, guint64 bits)
{
    return ptx_integer(opcode->type, bits);
}

static guint64 saturate_if_asked(const PtxOpcode *opcode, __int128 value)
{
    return opcode->flags & PTX_SATURATE ? ptx_clamp(opcode->type, value) : (guint64)value;
}

static guint64 add(const PtxOpcode *opcode, const guint64 *x)
{
    return saturate_if_asked(opcode, number(opcode, x[0]) + number(opcode, x[1]));
}

static guint64 subtract(const PtxOpcode *opcode, const guint64 *x)
{
    return saturate_if_asked(opcode, number(opcode, x[0]) - number(opcode, x[1]));
}

/* For mul, the addend is zero. */
static guint64 multiply_add(const PtxOpcode *opcode, const guint64 *x)
{
    Wide product = (Wide)number(opcode, x[0]) * (Wide)number(opcode, x[1]);
    return (guint64)(product >> (opcode->flags & PTX_HIGH ? opcode->type->width : 0)) + x[2];
}

/* Division by zero does not trap, and no IR may rely on its value. */
static guint64 divide(const PtxOpcode *opcode, const guint64 *x)
{
    __int128 divisor = number(opcode, x[1]);
    return divisor ? (guint64)(number(opcode, x[0]) / divisor) : G_MAXUINT64;
}

static guint64 take_remainder(const PtxOpcode *opcode, const guint64 *x)
{
    __int128 divisor = number(opcode, x[1]);
    return divisor ? (guint64)(number(opcode, x[0]) % divisor) : G_MAXUINT64;
}

static guint64 absolute(const PtxOpcode *opcode, const guint64 *x)
{
    return number(opcode, x[0]) < 0 ? -x[0] : x[0];
}

static guint64 negate(const PtxOpcode *opcode, const guint64 *x)
{
    return (guint64)-number(opcode, x[0]);
}

static guint64 rectify_if_asked(const PtxOpcode *opcode, __int128 value)
{
    return opcode->flags & PTX_RECTIFY && value < 0 ? 0 : (guint64)value;
}

static guint64 minimum(const PtxOpcode *opcode, const guint64 *x)
{
    return rectify_if_asked(opcode, MIN(number(opcode, x[0]), number(opcode, x[1])));
}

static guint64 maximum(const PtxOpcode *opcode, const guint64 *x)
{
    return rectify_if_asked(opcode, MAX(number(opcode, x[0]), number(opcode, x[1])));
}

static guint64 add_distance(const PtxOpcode *opcode, const guint64 *x)
{
    return maximum(opcode, x) - minimum(opcode, x) + x[2];
}

/* The first operand has `count` parts, and each meets one byte of the second. */
static guint64 dot_product(const PtxOpcode *opcode, const guint64 *x, unsigned count)
{
    PtxType part = {.kind = opcode->type->kind, .width = 32 / count};
    PtxType byte = {.kind = opcode->source->kind, .width = 8};
    guint64 bytes = x[1] >> (opcode->flags & PTX_HIGH ? 16 : 0);
    __int128 sum = x[2];
    for (unsigned i = 0; i < count; i++) {
        sum += ptx_integer(&part, x[0] >> (i * part.width)) * ptx_integer(&byte, bytes >> (i * 8));
    }
    return (guint64)sum;
}

static guint64 dot_bytes(const PtxOpcode *opcode, const guint64 *x)
{
    return dot_product(opcode, x, 4);
}

static guint64 dot_halves(const PtxOpcode *opcode, const guint64 *x)
{
    return dot_product(opcode, x, 2);
}

/* The manual does not say how a carry reads as a borrow, so a chain must keep to one or the other. */
static bool take_carry(PtxMachine *machine, PtxCarryOrigin origin)
{
    if (machine->carry_origin != origin) {
        ptx_machine_stop(machine, RUN_SKIPPED, "carry from outside its chain");
    }
    return machine->carry;
}

static void extend_chain(PtxMachine *machine, const PtxInstruction *instruction, PtxCarryOrigin origin,
                         bool carry)
{
    const PtxOpcode *opcode = instruction->opcode;
    const PtxOperand *operands = instruction->operands;
    guint64 left = ptx_read(machine, &operands[1]);
    if (instruction->count == 4) {
        left = multiply_add(opcode, (guint64[]){left, ptx_read(machine, &operands[2]), 0}) &
               ptx_mask(opcode->type->width);
    }
    Wide right = (Wide)ptx_read(machine, &operands[instruction->count - 1]) + carry;
    Wide result = origin == PTX_CARRY_OF_SUM ? left + right : left - right;
    ptx_write(machine, &operands[0], (guint64)result);
    if (opcode->flags & PTX_CARRY_OUT) {
        machine->carry = result >> opcode->type->width != 0;
        machine->carry_origin = origin;
    }
}

static void start_sum(PtxMachine *machine, const PtxInstruction *instruction)
{
    extend_chain(machine, instruction, PTX_CARRY_OF_SUM, false);
}

static void continue_sum(PtxMachine *machine, const PtxInstruction *instruction)
{
    extend_chain(machine, instruction, PTX_CARRY_OF_SUM, take_carry(machine, PTX_CARRY_OF_SUM));
}

static void start_difference(PtxMachine *machine, const PtxInstruction *instruction)
{
    extend_chain(machine, instruction, PTX_CARRY_OF_DIFFERENCE, false);
}

static void continue_difference(PtxMachine *machine, const PtxInstruction *instruction)
{
    extend_chain(machine, instruction, PTX_CARRY_OF_DIFFERENCE, take_carry(machine, PTX_CARRY_OF_DIFFERENCE));
}

#define LONG_INTEGERS ".[us](32|64)"
#define ORDERED PTX_INTEGERS "|.[us]16x2|.relu.(s16x2|s32)|.(s16x2|s32).relu"

const PtxForm ptx_integer_forms[] = {
    {"add", PTX_INTEGERS "|.[us]16x2|.sat.s32", "a,a,a", add},
    {"sub", PTX_INTEGERS "|.sat.s32", "a,a,a", subtract},
    {"mul", ".(lo|hi)" PTX_INTEGERS, "a,a,a", multiply_add},
    {"mad", ".(lo|hi)" PTX_INTEGERS, "a,a,a,a", multiply_add},
    {"mul.wide", ".[us](16|32)", "w,a,a", multiply_add},
    {"mad.wide", ".[us](16|32)", "w,a,a,w", multiply_add},
    {"div", PTX_INTEGERS, "a,a,a", divide},
    {"rem", PTX_INTEGERS, "a,a,a", take_remainder},
    {"abs", ".s(16|32|64)", "a,a", absolute},
    {"neg", ".s(16|32|64)", "a,a", negate},
    {"min", ORDERED, "a,a,a", minimum},
    {"max", ORDERED, "a,a,a", maximum},
    {"sad", PTX_INTEGERS, "a,a,a,a", add_distance},
    {"dp4a", ".[us]32.[us]32", "u,u,u,u", dot_bytes},
    {"dp2a", ".(lo|hi).[us]32.[us]32", "u,u,u,u", dot_halves},
    {"add.cc", LONG_INTEGERS, "a,a,a", .execute = start_sum},
    {"addc", "(.cc)?" LONG_INTEGERS, "a,a,a", .execute = continue_sum},
    {"sub.cc", LONG_INTEGERS, "a,a,a", .execute = start_difference},
    {"subc", "(.cc)?" LONG_INTEGERS, "a,a,a", .execute = continue_difference},
    {"mad", ".(lo|hi).cc" LONG_INTEGERS, "a,a,a,a", .execute = start_sum},
    {"madc", ".(lo|hi)(.cc)?" LONG_INTEGERS, "a,a,a,a", .execute = continue_sum},
    {0},
};
