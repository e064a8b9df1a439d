/* The steps that compute: lane by lane, across a vector, or by choosing. */
#include "values/reference/machine.h"

#include "base/text.h"
#include "ir/literal.h"

#include <string.h>

/* A scalar operand, such as llvm.powi's second, serves every lane. */
static const Lane *lane_of(const Value *value, unsigned lane)
{
    return &value->lanes[value->count > 1 ? lane : 0];
}

static bool run_lanewise(Machine *machine, const Step *step)
{
    unsigned count = step->operands[0]->count;
    if (!step_has_valid_length(step, count)) {
        return false;
    }
    for (unsigned lane = 0; lane < count; lane++) {
        const Lane *operands[MAX_OPERANDS] = {0};
        for (unsigned i = 0; i < step->operand_count; i++) {
            operands[i] = lane_of(step->operands[i], lane);
        }
        Lane enabled = step_enables(step, lane);
        Lane results[MAX_RESULTS] = {0};
        if (!lane_is_below(&enabled, 1) &&
            !calculation_run(step->calculation, operands, machine->has_signalling_nan, results)) {
            return false;
        }
        for (unsigned i = 0; i * count < step->result->count; i++) {
            step->result->lanes[i * count + lane] = enabled.kind == LANE_EXACT ? results[i] : (Lane){0};
        }
    }
    return true;
}

/* The predicate, or the one operand after those that vary. NULL if there is more, or it is no constant. */
static char *read_variant(const Step *step, unsigned arity)
{
    if (step->operand_count <= arity) {
        return step->operand_count == arity
                   ? g_strdup(step->instruction->predicate ? step->instruction->predicate : "")
                   : NULL;
    }
    const Value *last = step->operands[arity];
    if (step->operand_count > arity + 1 || *last->name) {
        return NULL;
    }
    if (last->type->kind == TYPE_METADATA) {
        g_autofree char *text = instruction_operand(step->instruction, arity);
        g_auto(Literal) literal = literal_read(text);
        return literal.kind == LITERAL_STRING ? g_strdup(literal.text) : NULL;
    }
    if (last->type->kind != TYPE_INTEGER || !lane_is_below(last->lanes, G_MAXINT)) {
        return NULL;
    }
    unsigned number = last->lanes->bits.word[0];
    return last->type->bits == 1 ? g_strdup(number ? "i1 true" : "i1 false")
                                 : g_strdup_printf("i32 %u", number);
}

bool step_prepare_lanewise(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    unsigned arity = calculation_arity(step->operation);
    g_autofree char *variant = read_variant(step, arity);
    const Type *result = step->result->type;
    unsigned result_count = result->kind == TYPE_STRUCT ? result->count : 1;
    if (!variant || result_count > MAX_RESULTS) {
        return false;
    }
    step->operand_count = arity;
    unsigned count = step->operands[0]->count;
    Signature signature = {0};
    for (unsigned i = 0; i < arity; i++) {
        const Value *operand = step->operands[i];
        signature.operands[i] = operand->count == count || operand->count == 1 ? operand->type->scalar : NULL;
    }
    for (unsigned i = 0; i < result_count; i++) {
        signature.results[i] = (result->kind == TYPE_STRUCT ? result->members[i] : result)->scalar;
    }
    step->calculation = calculation_new(step->operation, &signature, variant, step->flags, &body->rules);
    step->action = run_lanewise;
    return step->calculation && step->result->count == count * result_count;
}

static const struct {
    const char *reduction;
    const char *operation;
} reductions[] = {
    {"add", "add"},
    {"mul", "mul"},
    {"and", "and"},
    {"or", "or"},
    {"xor", "xor"},
    {"fadd", "fadd"},
    {"fmul", "fmul"},
    {"smax", "llvm.smax"},
    {"smin", "llvm.smin"},
    {"umax", "llvm.umax"},
    {"umin", "llvm.umin"},
    {"fmax", "llvm.maxnum"},
    {"fmin", "llvm.minnum"},
    {"fmaximum", "llvm.maximum"},
    {"fminimum", "llvm.minimum"},
};

/* A float that has met no other may yet have been combined with a neutral one. */
static Lane left_alone(const Machine *machine, const Step *step, Lane lane)
{
    const Format *format = lane_format(step->result->type);
    if (!format->precision) {
        return lane;
    }
    NumberClass class = number_class(format, lane.bits);
    bool is_safe = lane.kind == LANE_EXACT && class != NUMBER_NAN &&
                   (class == NUMBER_NORMAL || !machine->frame->body->rules.may_flush);
    return is_safe ? calculation_pass(lane, step->result->type, step->flags) : (Lane){0};
}

static bool run_reduction(Machine *machine, const Step *step)
{
    const Value *vector = step->operands[step->operand_count - 1];
    Lane *total = step->result->lanes;
    unsigned combined = 0;
    bool is_known = true;
    *total = *step->operands[0]->lanes;
    for (unsigned i = step->operand_count == 1; i < vector->count; i++) {
        Lane enabled = step_enables(step, i);
        is_known &= enabled.kind == LANE_EXACT;
        if (!lane_is_below(&enabled, 1)) {
            calculation_run(step->calculation, (const Lane *[]){total, &vector->lanes[i]},
                            machine->has_signalling_nan, total);
            combined++;
        }
    }
    *total = !is_known ? (Lane){0} : combined ? *total : left_alone(machine, step, *total);
    return step_has_valid_length(step, vector->count);
}

static bool prepare_reduction(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    const Type *type = step->result->type;
    bool has_start = step->length || text_has_glob("*.fadd *.fmul", step->operation);
    if (step->operand_count != 1U + has_start || step->operands[0]->type->scalar != type ||
        step->operands[step->operand_count - 1]->type->scalar != type) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(reductions); i++) {
        if (g_str_equal(strrchr(step->operation, '.') + 1, reductions[i].reduction)) {
            step->calculation = calculation_new(reductions[i].operation, &(Signature){{type, type}, {type}},
                                                "", step->flags, &body->rules);
        }
    }
    step->action = run_reduction;
    return step->calculation != NULL;
}

/* With nnan or ninf, a back end may reason from the operand that is not chosen. */
static Lane choose(const Step *step, const Lane *condition, unsigned lane)
{
    if (condition->kind != LANE_EXACT) {
        return (Lane){0};
    }
    bool is_first = condition->bits.word[0];
    Lane chosen = step->operands[is_first ? 1 : 2]->lanes[lane];
    if (!(step->flags & FLAG_FAST)) {
        return chosen;
    }
    const Type *scalar = lanes_type(step->result->type, lane);
    Lane other = calculation_pass(step->operands[is_first ? 2 : 1]->lanes[lane], scalar, step->flags);
    return other.kind == LANE_ANY && step->flags & (FLAG_NNAN | FLAG_NINF)
               ? other
               : calculation_pass(chosen, scalar, step->flags);
}

static bool run_select(Machine *machine, const Step *step)
{
    (void)machine;
    bool is_merge = g_str_equal(step->operation, "llvm.merge");
    for (unsigned i = 0; i < step->result->count; i++) {
        Lane enabled = step_enables(step, i);
        Lane beyond = is_merge ? enabled : (Lane){0};
        step->result->lanes[i] =
            choose(step, enabled.bits.word[0] ? lane_of(step->operands[0], i) : &beyond, i);
    }
    return step_has_valid_length(step, step->result->count);
}

static bool prepare_select(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    step->action = run_select;
    return step->operand_count == 3 && step->operands[1]->type == step->result->type &&
           step->operands[2]->type == step->result->type &&
           (step->operands[0]->count == 1 || step->operands[0]->count == step->result->count);
}

/* Only pointers into one object have a known order, and the unsigned one is that of their offsets. */
static bool run_pointer_comparison(Machine *machine, const Step *step)
{
    for (unsigned i = 0; i < step->result->count; i++) {
        const Lane *pointers[] = {&step->operands[0]->lanes[i], &step->operands[1]->lanes[i]};
        step->result->lanes[i] = (Lane){0};
        if (pointers[0]->object == pointers[1]->object && memory_find(machine->memory, pointers[0], 0, 1) &&
            memory_find(machine->memory, pointers[1], 0, 1)) {
            calculation_run(step->calculation, pointers, false, &step->result->lanes[i]);
        }
    }
    return true;
}

static bool prepare_comparison(Machine *machine, Body *body, Step *step)
{
    const char *predicate = step->instruction->predicate;
    if (step->operand_count != 2 || step->operands[0]->type->scalar->kind != TYPE_POINTER) {
        return step_prepare_lanewise(machine, body, step);
    }
    if (!predicate || *predicate == 's' || step->flags & FLAG_SAMESIGN) {
        return false;
    }
    const Type *offset = type_of("i64");
    step->calculation =
        calculation_new("icmp", &(Signature){{offset, offset}, {type_of("i1")}}, predicate, 0, &body->rules);
    step->action = run_pointer_comparison;
    return true;
}

static bool run_bitcast(Machine *machine, const Step *step)
{
    static guint8 bytes[MAX_LANES * BITS_WIDTH / 8];
    const Value *from = step->operands[0];
    Value *to = step->result;
    if (from->type->scalar == to->type->scalar) {
        memcpy(to->lanes, from->lanes, to->count * sizeof(Lane));
        return true;
    }
    lanes_encode(machine->rules.layout, from->type, from->lanes, bytes);
    lanes_decode(machine->rules.layout, to->type, bytes, to->lanes);
    for (unsigned lane = 0; lane < to->count; lane++) {
        for (unsigned i = lane * from->count / to->count; i * to->count < (lane + 1) * from->count; i++) {
            to->lanes[lane].kind = from->lanes[i].kind == LANE_EXACT ? to->lanes[lane].kind : LANE_ANY;
            to->lanes[lane].marks |= lane_marks_as_bits(&from->lanes[i], from->type->scalar);
        }
    }
    return true;
}

static bool prepare_bitcast(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    step->action = run_bitcast;
    const Type *to = step->result->type;
    const Type *from = step->operand_count == 1 ? step->operands[0]->type : NULL;
    return from && (from == to || (type_bits(to) && type_bits(from) == type_bits(to)));
}

const StepKind arithmetic_steps[] = {
    {"llvm.vector.reduce.*", prepare_reduction, true},
    {"select llvm.merge", prepare_select, true},
    {"icmp", prepare_comparison, true},
    {"bitcast", prepare_bitcast},
    {0},
};
