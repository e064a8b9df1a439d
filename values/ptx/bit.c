/* Logic, shifts, bit fields and moves. */
#include "values/ptx/machine.h"

static guint64 copy(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0];
}

static guint64 both(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0] & x[1];
}

static guint64 either(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0] | x[1];
}

static guint64 differ(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0] ^ x[1];
}

static guint64 invert(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return ~x[0];
}

static guint64 is_zero(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0] == 0;
}

static guint64 look_up(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    guint64 result = 0;
    for (unsigned row = 0; row < 8; row++) {
        if (x[3] >> row & 1) {
            result |= (row & 4 ? x[0] : ~x[0]) & (row & 2 ? x[1] : ~x[1]) & (row & 1 ? x[2] : ~x[2]);
        }
    }
    return result;
}

static guint64 shift_left(const PtxOpcode *opcode, const guint64 *x)
{
    return x[1] < opcode->type->width ? x[0] << x[1] : 0;
}

static guint64 shift_right(const PtxOpcode *opcode, const guint64 *x)
{
    return (guint64)(ptx_integer(opcode->type, x[0]) >> MIN(x[1], opcode->type->width));
}

static unsigned wrap_or_clamp(const PtxOpcode *opcode, guint64 count)
{
    return opcode->flags & PTX_WRAP ? count % 32 : MIN(count, 32);
}

static guint64 shift_funnel(const PtxOpcode *opcode, const guint64 *x)
{
    unsigned count = wrap_or_clamp(opcode, x[2]);
    return (x[1] << 32 | x[0]) >> (opcode->flags & PTX_LEFT ? 32 - count : count);
}

static guint64 count_ones(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return __builtin_popcountll(x[0]);
}

static unsigned bit_length(guint64 bits)
{
    return bits ? 64 - __builtin_clzll(bits) : 0;
}

static guint64 count_leading_zeros(const PtxOpcode *opcode, const guint64 *x)
{
    return opcode->type->width - bit_length(x[0]);
}

/* All ones if every bit equals the sign. */
static guint64 find_leading_bit(const PtxOpcode *opcode, const guint64 *x)
{
    __int128 value = ptx_integer(opcode->type, x[0]);
    return (guint64)bit_length(value < 0 ? ~value : value) - 1;
}

static guint64 find_normalizing_shift(const PtxOpcode *opcode, const guint64 *x)
{
    guint64 position = find_leading_bit(opcode, x);
    return position == G_MAXUINT64 ? position : opcode->type->width - 1 - position;
}

static guint64 reverse(const PtxOpcode *opcode, const guint64 *x)
{
    guint64 result = 0;
    for (unsigned i = 0; i < opcode->type->width; i++) {
        result = result << 1 | (x[0] >> i & 1);
    }
    return result;
}

/* The low `length` bits, extended as the type would be. */
static guint64 extend_field(const PtxOpcode *opcode, guint64 bits, unsigned length)
{
    PtxType field = {.kind = opcode->type->kind, .width = MIN(length, 64)};
    return length ? (guint64)ptx_integer(&field, bits) : 0;
}

static guint64 extract_field(const PtxOpcode *opcode, const guint64 *x)
{
    return extend_field(opcode, shift_right(opcode, (guint64[]){x[0], x[1] & 0xff}), x[2] & 0xff);
}

static guint64 insert_field(const PtxOpcode *opcode, const guint64 *x)
{
    guint64 mask = shift_left(opcode, (guint64[]){ptx_mask(x[3] & 0xff), x[2] & 0xff});
    return (x[1] & ~mask) | (shift_left(opcode, (guint64[]){x[0], x[2] & 0xff}) & mask);
}

static guint64 extend(const PtxOpcode *opcode, const guint64 *x)
{
    return extend_field(opcode, x[0], wrap_or_clamp(opcode, x[1]));
}

static guint64 make_mask(const PtxOpcode *opcode, const guint64 *x)
{
    return ptx_mask(wrap_or_clamp(opcode, x[1])) << wrap_or_clamp(opcode, x[0]);
}

static guint64 permute(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    guint64 result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = x[2] >> (4 * i) & 0xf;
        guint64 byte = (x[1] << 32 | x[0]) >> (8 * (selector & 7)) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
}

static guint64 permute_forward(const PtxOpcode *opcode, const guint64 *x)
{
    return permute(opcode, (guint64[]){x[0], x[1], 0x3210 + 0x1111 * (x[2] & 3)});
}

/* A register of 128 bits takes two slots, so parts are counted across them. */
static void pack(PtxMachine *machine, const PtxInstruction *instruction)
{
    unsigned width = instruction->opcode->type->width / (instruction->count - 1);
    guint64 words[2] = {0};
    for (guint i = 0; i + 1 < instruction->count; i++) {
        words[i * width / 64] |= ptx_read(machine, &instruction->operands[i + 1]) << (i * width % 64);
    }
    ptx_write(machine, &instruction->operands[0], words[0]);
    if (instruction->opcode->type->width > 64) {
        machine->frame.slots[instruction->operands[0].slot + 1] = words[1];
    }
}

static void unpack(PtxMachine *machine, const PtxInstruction *instruction)
{
    guint parts = instruction->count - 1;
    unsigned width = instruction->opcode->type->width / parts;
    const guint64 *words = &machine->frame.slots[instruction->operands[parts].slot];
    for (guint i = 0; i < parts; i++) {
        ptx_write(machine, &instruction->operands[i], words[i * width / 64] >> (i * width % 64));
    }
}

static void copy_wide(PtxMachine *machine, const PtxInstruction *instruction)
{
    for (guint i = 0; i < 2; i++) {
        machine->frame.slots[instruction->operands[0].slot + i] =
            machine->frame.slots[instruction->operands[1].slot + i];
    }
}

#define LOGICAL PTX_WORDS "|.pred"

const PtxForm ptx_bit_forms[] = {
    {"mov", LOGICAL "|" PTX_INTEGERS "|.f(32|64)", "a,a", copy},
    {"mov", ".b128", "a,a", .execute = copy_wide},
    {"mov", PTX_WORDS "|.b128", "a,{h,h} a,{q,q,q,q}", .execute = pack},
    {"mov", PTX_WORDS "|.b128", "{h,h},a {q,q,q,q},a", .execute = unpack},
    {"cvta", "(.to)?.(global|const|shared|local|param).u(32|64)", "a,a", copy},
    {"and", LOGICAL, "a,a,a", both},
    {"or", LOGICAL, "a,a,a", either},
    {"xor", LOGICAL, "a,a,a", differ},
    {"not", LOGICAL, "a,a", invert},
    {"cnot", PTX_WORDS, "a,a", is_zero},
    {"lop3", ".b32", "a,a,a,a,u", look_up},
    {"shl", PTX_WORDS, "a,a,u", shift_left},
    {"shr", PTX_WORDS "|" PTX_INTEGERS, "a,a,u", shift_right},
    {"shf", ".[lr].(wrap|clamp).b32", "a,a,a,u", shift_funnel},
    {"popc", ".b(32|64)", "u,a", count_ones},
    {"clz", ".b(32|64)", "u,a", count_leading_zeros},
    {"bfind", ".[us](32|64)", "u,a", find_leading_bit},
    {"bfind.shiftamt", ".[us](32|64)", "u,a", find_normalizing_shift},
    {"brev", ".b(32|64)", "a,a", reverse},
    {"bfe", ".[us](32|64)", "a,a,u,u", extract_field},
    {"bfi", ".b(32|64)", "a,a,a,u,u", insert_field},
    {"szext", ".(wrap|clamp).[us]32", "a,a,u", extend},
    {"bmsk", ".(wrap|clamp).b32", "a,u,u", make_mask},
    {"prmt", ".b32", "a,a,a,a", permute},
    {"prmt", ".b32.f4e", "a,a,a,a", permute_forward},
    {0},
};
