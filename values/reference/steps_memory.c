/* Addresses, and the steps that go through them. */
#include "values/reference/machine.h"

#include "base/text.h"
#include "ir/literal.h"

#include <string.h>

enum {
    MAX_INDEX = 1 << 20, /* far outside any object, and far from wrapping */
};

static bool has_operands(const Step *step, unsigned count, unsigned pointer)
{
    return step->operand_count == count && step->operands[pointer]->type->kind == TYPE_POINTER;
}

static size_t stated_alignment(const Machine *machine, const Step *step, const Type *type)
{
    size_t alignment = literal_alignment(step->instruction);
    return alignment                                  ? alignment
           : instruction_is_atomic(step->instruction) ? layout_size(machine->rules.layout, type)
                                                      : layout_alignment(machine->rules.layout, type);
}

static bool read_element_type(const Machine *machine, Step *step)
{
    const Type *stated = literal_element_type(step->instruction);
    step->type = stated ? layout_spell_out(machine->program->scope, stated) : NULL;
    return step->type != NULL;
}

static bool run_alloca(Machine *machine, const Step *step)
{
    const Lane *count = step->operand_count ? step->operands[0]->lanes : &LANE_OF({{1}});
    Object model = {layout_stride(machine->rules.layout, step->type) * count->bits.word[0], step->alignment,
                    step->result->type->address_space, .is_dead = step->result->has_lifetime};
    *step->result->lanes = lane_is_below(count, MAX_INDEX) ? memory_add(machine->memory, model) : (Lane){0};
    return step->result->lanes->kind == LANE_EXACT;
}

static bool prepare_alloca(Machine *machine, Body *body, Step *step)
{
    (void)body;
    if (!read_element_type(machine, step) ||
        (step->operand_count && step->operands[0]->type->kind != TYPE_INTEGER)) {
        return false;
    }
    step->alignment = stated_alignment(machine, step, step->type);
    step->action = run_alloca;
    return true;
}

static bool run_lifetime(Machine *machine, const Step *step)
{
    Object *object = memory_object(machine->memory, step->operands[step->operand_count - 1]->lanes->object);
    if (object) {
        object->is_dead = g_str_has_suffix(step->operation, "end");
        memory_forget(object);
    }
    return object != NULL;
}

static bool prepare_lifetime(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    step->action = run_lifetime;
    for (guint i = 0; step->operand_count && i < body->steps->len; i++) {
        const Step *source = &g_array_index(body->steps, Step, i);
        if (source->result == step->operands[step->operand_count - 1] &&
            instruction_is(source->instruction, "alloca")) {
            source->result->has_lifetime = true;
            return true;
        }
    }
    return false;
}

static bool read_index(const Machine *machine, const Step *step, const Value *value, unsigned lane,
                       gint64 *index)
{
    const Lane *given = &value->lanes[value->count > 1 ? lane : 0];
    const Format *format = lane_format(value->type->scalar);
    bool is_negative = number_is_negative(format, given->bits);
    Lane size = {is_negative ? number_negate(format, given->bits) : given->bits, .kind = given->kind};
    *index = is_negative ? -(gint64)(size.bits.word[0] % MAX_INDEX) : (gint64)(size.bits.word[0] % MAX_INDEX);
    return lane_is_below(&size, MAX_INDEX) && !(is_negative && step->flags & FLAG_NUW) &&
           layout_index_bits(machine->rules.layout, step->result->type->scalar->address_space) >= 32;
}

/* An address that leaves its object at any point is not followed, whatever the flags. */
static Lane compute_address(const Machine *machine, const Step *step, unsigned lane)
{
    const Layout *layout = machine->rules.layout;
    Lane pointer = step->operands[0]->lanes[step->operands[0]->count > 1 ? lane : 0];
    const Type *type = step->type;
    for (unsigned i = 1; i < step->operand_count; i++) {
        gint64 index = 0;
        if (!read_index(machine, step, step->operands[i], lane, &index) ||
            (i > 1 && type->kind != TYPE_ARRAY && (index < 0 || !type_member(type, index)))) {
            return (Lane){0};
        }
        bool is_member = i > 1 && type->kind == TYPE_STRUCT;
        const Type *next = i == 1 ? type : is_member ? type->members[index] : type->element;
        pointer.bits.word[0] +=
            is_member ? layout_offset(layout, type, index) : index * layout_stride(layout, next);
        type = next;
        if (!memory_find(machine->memory, &pointer, 0, 1)) {
            return (Lane){0};
        }
    }
    return pointer;
}

static bool run_address(Machine *machine, const Step *step)
{
    for (unsigned i = 0; i < step->result->count; i++) {
        step->result->lanes[i] = compute_address(machine, step, i);
    }
    return true;
}

static bool prepare_address(Machine *machine, Body *body, Step *step)
{
    (void)body;
    for (unsigned i = 0; i < step->operand_count; i++) {
        const Value *operand = step->operands[i];
        if (operand->type->scalar->kind != (i ? TYPE_INTEGER : TYPE_POINTER) ||
            (operand->count != 1 && operand->count != step->result->count)) {
            return false;
        }
    }
    step->action = run_address;
    return step->operand_count && read_element_type(machine, step);
}

static bool run_space_cast(Machine *machine, const Step *step)
{
    unsigned space = step->result->type->scalar->address_space;
    for (unsigned i = 0; i < step->result->count; i++) {
        const Lane *pointer = &step->operands[0]->lanes[i];
        const Object *object = memory_find(machine->memory, pointer, 0, 1);
        bool is_valid = object && (space == object->address_space || (int)space == machine->rules.flat_space);
        step->result->lanes[i] = is_valid ? *pointer : (Lane){0};
    }
    return true;
}

static bool prepare_space_cast(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    step->action = run_space_cast;
    return step->operand_count == 1 && step->operands[0]->count == step->result->count;
}

static bool run_load(Machine *machine, const Step *step)
{
    return memory_load(machine->memory, step->operands[0]->lanes, step->type, step->alignment,
                       step->result->lanes);
}

static bool run_store(Machine *machine, const Step *step)
{
    machine->work += step->operands[0]->count;
    return memory_store(machine->memory, step->operands[1]->lanes, step->type, step->alignment,
                        step->operands[0]->lanes);
}

static bool prepare_access(Machine *machine, Body *body, Step *step)
{
    (void)body;
    bool is_store = *step->operation == 's';
    if (!has_operands(step, 1 + is_store, is_store) ||
        !(is_store ? step->operands[0] : step->result)->count) {
        return false;
    }
    step->type = (is_store ? step->operands[0] : step->result)->type;
    step->alignment = stated_alignment(machine, step, step->type);
    step->action = is_store ? run_store : run_load;
    return true;
}

static const struct {
    const char *update;
    const char *operation;
} updates[] = {
    {"max", "llvm.smax"},    {"min", "llvm.smin"},          {"umax", "llvm.umax"},
    {"umin", "llvm.umin"},   {"usub_sat", "llvm.usub.sat"}, {"fmax", "llvm.maxnum"},
    {"fmin", "llvm.minnum"}, {"fmaximum", "llvm.maximum"},  {"fminimum", "llvm.minimum"},
};

static bool run_update(Machine *machine, const Step *step)
{
    if (!run_load(machine, step)) {
        return false;
    }
    for (unsigned i = 0; i < step->result->count; i++) {
        const Lane *operands[] = {&step->result->lanes[i], &step->operands[1]->lanes[i]};
        const Format *format = lane_format(step->type->scalar);
        bool may_signal = machine->has_signalling_nan || number_is_signalling(format, operands[0]->bits);
        step->spare->lanes[i] = *operands[1];
        if (step->calculation) {
            calculation_run(step->calculation, operands, may_signal, &step->spare->lanes[i]);
        }
    }
    return memory_store(machine->memory, step->operands[0]->lanes, step->type, step->alignment,
                        step->spare->lanes);
}

static bool prepare_update(Machine *machine, Body *body, Step *step)
{
    if (!has_operands(step, 2, 0) || step->operands[1]->type != step->result->type ||
        type_is_aggregate(step->result->type)) {
        return false;
    }
    const char *word = step->operation + strlen("atomicrmw ");
    const char *name = text_has_word("add sub and or xor fadd fsub", word) ? word : step->operation;
    for (size_t i = 0; i < G_N_ELEMENTS(updates); i++) {
        name = g_str_equal(word, updates[i].update) ? updates[i].operation : name;
    }
    step->type = step->result->type;
    step->alignment = stated_alignment(machine, step, step->type);
    step->spare = body_add_value(body, step->type);
    step->action = run_update;
    /* The LangRef lets an atomic operation run in another floating-point environment. */
    Rules rules = body->rules;
    rules.may_flush = true;
    const Type *scalar = step->type->scalar;
    step->calculation = calculation_new(name, &(Signature){{scalar, scalar}, {scalar}}, "", 0, &rules);
    return step->calculation || g_str_equal(word, "xchg");
}

/* A weak one may fail for no reason. */
static bool run_exchange(Machine *machine, const Step *step)
{
    const Lane *expected = step->operands[1]->lanes;
    Lane *found = step->result->lanes;
    if (!run_load(machine, step) || found->kind != LANE_EXACT || expected->kind != LANE_EXACT) {
        return false;
    }
    bool is_equal = bits_equal(found->bits, expected->bits);
    found[1] = LANE_OF({{is_equal}});
    return !(is_equal && step->flags & FLAG_WEAK) &&
           memory_store(machine->memory, step->operands[0]->lanes, step->type, step->alignment,
                        is_equal ? step->operands[2]->lanes : found);
}

static bool prepare_exchange(Machine *machine, Body *body, Step *step)
{
    (void)body;
    if (!has_operands(step, 3, 0) || step->operands[1]->type->kind != TYPE_INTEGER ||
        step->operands[1]->type != step->operands[2]->type) {
        return false;
    }
    step->type = step->operands[1]->type;
    step->alignment = stated_alignment(machine, step, step->type);
    step->action = run_exchange;
    return true;
}

static bool run_block(Machine *machine, const Step *step)
{
    const Lane *to = step->operands[0]->lanes;
    const Lane *from = step->operands[1]->lanes;
    size_t size = step->operands[2]->lanes->bits.word[0];
    const Object *target = memory_find(machine->memory, to, size, 1);
    if (!lane_is_below(step->operands[2]->lanes, MAX_INDEX) || !target) {
        return false;
    }
    machine->work += size;
    const Object *source = memory_object(machine->memory, from->object);
    bool is_on_stack = !target->name || (source && !source->name && !source->is_constant);
    if (is_on_stack && literal_is_tail_call(step->instruction)) {
        return false;
    }
    if (step->operands[1]->type->kind != TYPE_POINTER) {
        return memory_fill(machine->memory, to, from, size);
    }
    bool overlaps = source == target && to->bits.word[0] < from->bits.word[0] + size &&
                    from->bits.word[0] < to->bits.word[0] + size;
    return (!overlaps || g_str_equal(step->operation, "llvm.memmove")) &&
           memory_move(machine->memory, to, from, size);
}

static bool prepare_block(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    step->action = run_block;
    return has_operands(step, 4, 0) && step->operands[2]->type->kind == TYPE_INTEGER &&
           (step->operands[1]->type->kind == TYPE_POINTER || step->operands[1]->type == type_of("i8"));
}

/* The spare value is the vector that is stored, or that fills the gaps. */
static bool run_masked(Machine *machine, const Step *step)
{
    const Value *vector = step->spare;
    const Value *address = step->operands[!step->result->count];
    bool is_scattered = type_is_vector(address->type);
    bool is_packed = strstr(step->operation, "expand") || strstr(step->operation, "compress");
    size_t size = layout_size(machine->rules.layout, step->type);
    Lane next = *address->lanes;
    bool is_defined =
        is_scattered || memory_find(machine->memory, &next, size * vector->count, step->alignment);
    for (unsigned i = 0; is_defined && i < vector->count; i++) {
        Lane enabled = step_enables(step, i);
        bool is_enabled = enabled.bits.word[0];
        const Lane *pointer = is_scattered ? &address->lanes[i] : &next;
        size_t alignment = is_scattered ? step->alignment : 1;
        if (step->result->count) {
            step->result->lanes[i] = vector->lanes[i];
            is_defined = !is_enabled || memory_load(machine->memory, pointer, step->type, alignment,
                                                    &step->result->lanes[i]);
            step->result->lanes[i] = calculation_pass(step->result->lanes[i], step->type, step->flags);
        } else {
            is_defined = !is_enabled ||
                         memory_store(machine->memory, pointer, step->type, alignment, &vector->lanes[i]);
        }
        is_defined &= enabled.kind == LANE_EXACT;
        next.bits.word[0] += is_enabled || !is_packed ? size : 0;
    }
    return is_defined;
}

/* Before LLVM 22 most have the alignment as an operand, after the address. */
static bool prepare_masked(Machine *machine, Body *body, Step *step)
{
    (void)body;
    bool is_store = !step->result->count;
    unsigned count = step->operand_count;
    if (count < 3 || count > 4) {
        return false;
    }
    Value *vector = step->operands[is_store ? 0 : count - 1];
    Value *address = step->operands[is_store];
    const Value *alignment = count == 4 ? step->operands[is_store + 1] : NULL;
    step->mask = step->operands[count - 2 + is_store];
    step->type = vector->type->scalar;
    unsigned width = step->type->bits;
    if (!type_is_vector(vector->type) || width < 8 || width & (width - 1) ||
        (!is_store && vector->type != step->result->type) ||
        (address->count != 1 && address->count != vector->count) || (alignment && alignment->count != 1)) {
        return false;
    }
    step->alignment = alignment ? alignment->lanes->bits.word[0] : step->contracts[is_store].alignment;
    step->alignment =
        alignment && !step->alignment ? layout_alignment(machine->rules.layout, step->type) : step->alignment;
    step->spare = vector;
    step->action = run_masked;
    return true;
}

const StepKind memory_steps[] = {
    {"alloca", prepare_alloca},
    {"llvm.lifetime.start llvm.lifetime.end", prepare_lifetime},
    {"getelementptr", prepare_address},
    {"addrspacecast", prepare_space_cast},
    {"load load.atomic store store.atomic", prepare_access},
    {"atomicrmw.*", prepare_update},
    {"cmpxchg", prepare_exchange},
    {"llvm.memcpy llvm.memcpy.inline llvm.memmove llvm.memset llvm.memset.inline", prepare_block},
    {"llvm.masked.load llvm.masked.store llvm.masked.gather llvm.masked.scatter llvm.masked.expandload "
     "llvm.masked.compressstore",
     prepare_masked},
    {0},
};
