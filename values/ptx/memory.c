/* Loads, stores, atomics and the stack. With one thread, their ordering and scope make no difference. */
#include "values/ptx/machine.h"
#include "values/ptx/real.h"

#include <string.h>

static const PtxSpace region_spaces[PTX_REGION_COUNT] = {
    [PTX_REGION_BLOCK] = PTX_GLOBAL,  [PTX_REGION_GLOBAL] = PTX_GLOBAL, [PTX_REGION_CONSTANT] = PTX_CONSTANT,
    [PTX_REGION_SHARED] = PTX_SHARED, [PTX_REGION_STACK] = PTX_LOCAL,
};

typedef struct {
    guint8 *bytes; /* NULL if the machine has stopped */
    PtxSpace space;
} Place;

static size_t size_of(const PtxType *type)
{
    return type->width * type->lanes / 8;
}

static Place refuse(PtxMachine *machine, bool is_beyond_doubt, const char *reason)
{
    ptx_machine_stop(machine, is_beyond_doubt ? RUN_TRAPPED : RUN_SKIPPED, reason);
    return (Place){0};
}

static Place locate(PtxMachine *machine, const PtxInstruction *instruction, const PtxOperand *base,
                    bool writes)
{
    const PtxOpcode *opcode = instruction->opcode;
    guint64 address = (ptx_read(machine, base) + instruction->offset) &
                      ptx_mask(MIN(base->width, machine->module->address_width));
    guint64 region = address >> PTX_REGION_SHIFT;
    guint64 offset = address & ptx_mask(PTX_REGION_SHIFT);
    size_t size = size_of(opcode->type) * opcode->vector;
    /* The other spaces are small windows, in which a stray address may well be valid. */
    if (region >= PTX_REGION_COUNT || offset + size > machine->regions[region].size) {
        return refuse(machine, opcode->space <= PTX_GLOBAL, "access out of bounds");
    }
    /* Parameters mostly end up in registers. */
    if (address % size) {
        return refuse(machine, opcode->space != PTX_PARAMETER, "misaligned access");
    }
    PtxSpace space = region_spaces[region];
    if (opcode->space != PTX_GENERIC && space != MIN(opcode->space, PTX_LOCAL)) {
        return refuse(machine, false, "access to another state space");
    }
    if (writes && space == PTX_CONSTANT) {
        return refuse(machine, false, "store to constant memory");
    }
    machine->regions[region].is_written |= writes;
    return (Place){machine->regions[region].bytes + offset, space};
}

static void load_register(PtxMachine *machine, const PtxOperand *operand, const PtxType *type,
                          const void *bytes)
{
    guint64 *slot = &machine->frame.slots[operand->slot];
    *slot = 0;
    memcpy(slot, bytes, size_of(type));
    if (type->kind == PTX_SIGNED) {
        ptx_write(machine, operand, (guint64)ptx_integer(type, *slot));
    }
}

static void load(PtxMachine *machine, const PtxInstruction *instruction)
{
    const PtxType *type = instruction->opcode->type;
    guint lanes = instruction->count - 1;
    Place place = locate(machine, instruction, &instruction->operands[lanes], false);
    for (guint i = 0; place.bytes && i < lanes; i++) {
        load_register(machine, &instruction->operands[i], type, place.bytes + i * size_of(type));
    }
}

static void store(PtxMachine *machine, const PtxInstruction *instruction)
{
    size_t size = size_of(instruction->opcode->type);
    Place place = locate(machine, instruction, &instruction->operands[0], true);
    for (guint i = 1; place.bytes && i < instruction->count; i++) {
        memcpy(place.bytes + (i - 1) * size, &machine->frame.slots[instruction->operands[i].slot], size);
    }
}

static Place locate_atomic(PtxMachine *machine, const PtxInstruction *instruction, const PtxOperand *base)
{
    Place place = locate(machine, instruction, base, true);
    return place.space == PTX_LOCAL ? refuse(machine, false, "atomic access to local memory") : place;
}

/* For atom, and for red, which has no result. */
static void update(PtxMachine *machine, const PtxInstruction *instruction)
{
    const PtxOperand *base = &instruction->operands[instruction->count - 2];
    Place place = locate_atomic(machine, instruction, base);
    if (!place.bytes) {
        return;
    }
    PtxOpcode opcode = *instruction->opcode;
    const PtxType *type = opcode.type;
    /* An atomic sum of .f32 flushes subnormals in global memory, though not in shared. */
    if (type->kind == PTX_FLOAT && type->width == 32 && place.space == PTX_GLOBAL) {
        opcode.flags |= PTX_FLUSH;
    }
    guint64 old = 0;
    memcpy(&old, place.bytes, size_of(type));
    guint64 result =
        ptx_compute(instruction->form, &opcode, (guint64[PTX_MAX_INPUTS]){old, ptx_read(machine, base + 1)});
    memcpy(place.bytes, &result, size_of(type));
    if (base != instruction->operands) {
        ptx_write(machine, &instruction->operands[0], old);
    }
}

/* For exch, and for cas, which has a value to compare with. */
static void exchange(PtxMachine *machine, const PtxInstruction *instruction)
{
    const PtxOperand *operands = instruction->operands;
    const guint64 *slots = machine->frame.slots;
    size_t size = size_of(instruction->opcode->type);
    Place place = locate_atomic(machine, instruction, &operands[1]);
    if (!place.bytes) {
        return;
    }
    guint64 old[2];
    memcpy(old, place.bytes, size);
    if (instruction->count == 3 || memcmp(old, &slots[operands[2].slot], size) == 0) {
        memcpy(place.bytes, &slots[operands[instruction->count - 1].slot], size);
    }
    load_register(machine, &operands[0], instruction->opcode->type, old);
}

static guint64 add(const PtxOpcode *opcode, const guint64 *x)
{
    return opcode->type->kind == PTX_FLOAT ? ptx_real_add(opcode, x) : x[0] + x[1];
}

static guint64 combine(const PtxOpcode *opcode, const guint64 *x)
{
    return opcode->flags & PTX_AND ? x[0] & x[1] : opcode->flags & PTX_OR ? x[0] | x[1] : x[0] ^ x[1];
}

static guint64 minimum(const PtxOpcode *opcode, const guint64 *x)
{
    return ptx_integer(opcode->type, x[0]) < ptx_integer(opcode->type, x[1]) ? x[0] : x[1];
}

static guint64 maximum(const PtxOpcode *opcode, const guint64 *x)
{
    return ptx_integer(opcode->type, x[0]) > ptx_integer(opcode->type, x[1]) ? x[0] : x[1];
}

static guint64 increment(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0] >= x[1] ? 0 : x[0] + 1;
}

static guint64 decrement(const PtxOpcode *opcode, const guint64 *x)
{
    (void)opcode;
    return x[0] == 0 || x[0] > x[1] ? x[1] : x[0] - 1;
}

static void allocate(PtxMachine *machine, const PtxInstruction *instruction)
{
    const PtxOperand *operands = instruction->operands;
    guint64 alignment = instruction->count > 2 ? ptx_read(machine, &operands[2]) : 0;
    ptx_write(machine, &operands[0], ptx_machine_push(machine, ptx_read(machine, &operands[1]), alignment));
}

static void save_stack(PtxMachine *machine, const PtxInstruction *instruction)
{
    ptx_write(machine, &instruction->operands[0],
              PTX_ADDRESS(PTX_REGION_STACK, machine->regions[PTX_REGION_STACK].size));
}

static void restore_stack(PtxMachine *machine, const PtxInstruction *instruction)
{
    PtxMemory *stack = &machine->regions[PTX_REGION_STACK];
    guint64 size = ptx_read(machine, &instruction->operands[0]) - PTX_ADDRESS(PTX_REGION_STACK, 0);
    if (size >= machine->frame.stack_floor && size <= stack->size) {
        stack->size = size;
    } else {
        ptx_machine_stop(machine, RUN_SKIPPED, "stackrestore to what was not saved");
    }
}

#define MANNER                                                                                               \
    "(.(weak|volatile|mmio|relaxed|acquire|release|acq_rel|cta|cluster|gpu|sys|nc|global|const|local|"       \
    "shared(::cta)?|param(::func|::entry)?))*"
#define ACCESS MANNER "(.v[248])?.([bus](8|16|32|64)|f32|f64|b128)"
#define ATOMIC(modifiers, compute)                                                                           \
    {"atom", MANNER modifiers, "a,[m],a", compute, update},                                                  \
    {                                                                                                        \
        "red", MANNER modifiers, "[m],a", compute, update                                                    \
    }

const PtxForm ptx_memory_forms[] = {
    {"ld", "u?" ACCESS, "V,[m]", .execute = load},
    {"st", ACCESS, "[m],V", .execute = store},
    {"atom", MANNER ".exch.b(32|64|128)", "a,[m],a", .execute = exchange},
    {"atom", MANNER ".cas.b(16|32|64|128)", "a,[m],a,a", .execute = exchange},
    ATOMIC(".add(.[usf](32|64)|.noftz.b?f16(x2)?)", add),
    ATOMIC(".(and|or|xor).b(32|64)", combine),
    ATOMIC(".min.[us](32|64)", minimum),
    ATOMIC(".max.[us](32|64)", maximum),
    ATOMIC(".inc.u32", increment),
    ATOMIC(".dec.u32", decrement),
    {"alloca", ".u(32|64)", "a,a,u a,a", .execute = allocate},
    {"stacksave", ".u(32|64)", "a", .execute = save_stack},
    {"stackrestore", ".u(32|64)", "a", .execute = restore_stack},
    {0},
};
