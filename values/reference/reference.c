#include "values/reference/reference.h"

#include "values/reference/machine.h"

#include <string.h>

enum {
    WORK_LIMIT = 50000, /* of one run: a step costs 1, and each lane of its result 1 more */
    MAX_TRACE = 256,
};

struct Reference {
    Machine machine;
    const Body *body;
    size_t *extents;
};

static bool hides_pointer(const Value *value)
{
    for (unsigned i = 0; value->type->kind != TYPE_POINTER && i < value->count; i++) {
        if (lanes_type(value->type, i)->kind == TYPE_POINTER) {
            return true;
        }
    }
    return false;
}

Reference *reference_new(const Program *program, const Function *function, const Rules *rules,
                         const char **reason)
{
    g_autoptr(Reference) reference = g_new0(Reference, 1);
    Machine *machine = &reference->machine;
    *machine = (Machine){program,
                         *rules,
                         memory_new(rules->layout),
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)body_free),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_ptr_array_new_with_free_func(g_free)};
    reference->extents = g_new0(size_t, function->parameters->len);
    reference->body = machine_prepare(machine, function);
    for (guint i = 0; reference->body && i < function->parameters->len; i++) {
        if (hides_pointer(reference->body->values->pdata[i])) {
            machine_refuse(machine, "what the pointers inside a parameter point to");
        }
    }
    *reason = machine->reason;
    return *reason ? NULL : g_steal_pointer(&reference);
}

void reference_free(Reference *reference)
{
    if (reference) {
        memory_free(reference->machine.memory);
        g_hash_table_unref(reference->machine.bodies);
        g_hash_table_unref(reference->machine.globals);
        g_ptr_array_unref(reference->machine.constants);
        g_free(reference->extents);
        g_free(reference);
    }
}

Drawing *reference_drawing(const Reference *reference, const json_t *witness)
{
    return drawing_new(reference->machine.seed, reference->machine.constants, witness);
}

Lane step_enables(const Step *step, unsigned lane)
{
    if (step->length && lane_is_below(step->length->lanes, lane + 1)) {
        return LANE_OF({{0}});
    }
    return !step->mask ? LANE_OF({{1}}) : lane < step->mask->count ? step->mask->lanes[lane] : (Lane){0};
}

bool step_has_valid_length(const Step *step, unsigned lanes)
{
    return !step->length || lane_is_below(step->length->lanes, lanes + 1);
}

static void watch_for_signalling(Machine *machine, const Value *value)
{
    bool may_have_floats = value->type->scalar->kind == TYPE_FLOAT || type_is_aggregate(value->type);
    for (unsigned i = 0; may_have_floats && i < value->count; i++) {
        const Lane *lane = &value->lanes[i];
        machine->has_signalling_nan |=
            lane->kind == LANE_EXACT &&
            number_is_signalling(lane_format(lanes_type(value->type, i)), lane->bits);
    }
}

static void note(const Machine *machine, const Value *value)
{
    if (value->count && value->type->scalar->kind != TYPE_POINTER && machine->trace->len < MAX_TRACE) {
        g_ptr_array_add(machine->trace, datum_new(value->name, value->type, value->lanes));
    }
}

static bool take_step(Machine *machine, const Step *step)
{
    const Value *result = step->result;
    for (unsigned i = 0; i < step->instruction->operand_count; i++) {
        const Value *operand = step->operands[i];
        if (step->contract_count > 1 &&
            !contract_holds(&step->contracts[i], machine->memory, operand->type, operand->lanes)) {
            return false;
        }
        if (!*operand->name) {
            watch_for_signalling(machine, operand);
        }
        /* Some of a phi's operands are left over from other runs. */
        if (machine->trace && !instruction_is(step->instruction, "phi")) {
            note(machine, operand);
        }
    }
    machine->work += 1 + result->count;
    if (machine->work > machine->work_limit || !step->action(machine, step)) {
        return false;
    }
    watch_for_signalling(machine, result);
    if (machine->trace) {
        note(machine, result);
    }
    return !result->count || contract_holds(&step->contracts[step->contract_count - 1], machine->memory,
                                            result->type, result->lanes);
}

/* Gives a byval parameter its own copy. */
static bool copy_argument(const Machine *machine, const Contract *contract, Value *parameter)
{
    Lane copy = memory_add(machine->memory,
                           (Object){contract->size, contract->alignment, parameter->type->address_space});
    Lane original = *parameter->lanes;
    *parameter->lanes = copy;
    return memory_move(machine->memory, &copy, &original, contract->size);
}

/* What is promised of one pointer is held against all pointers to its object. */
static bool restrict_object(const Machine *machine, const Body *body, guint index, const Contract *contract)
{
    const Value *parameter = body->values->pdata[index];
    Object *object = parameter->type->kind == TYPE_POINTER
                         ? memory_object(machine->memory, parameter->lanes->object)
                         : NULL;
    if (!object) {
        return true;
    }
    object->denied |= contract->denied;
    for (guint i = 0; contract->is_unaliased && i < body->function->parameters->len; i++) {
        const Value *other = body->values->pdata[i];
        for (unsigned lane = 0; i != index && lane < other->count; lane++) {
            if (other->lanes[lane].object == parameter->lanes->object) {
                return false;
            }
        }
    }
    return true;
}

static bool enter(Machine *machine, const Body *body, const Step *call)
{
    guint callers_objects = memory_object_count(machine->memory);
    for (guint i = 0; i < body->function->parameters->len; i++) {
        Value *parameter = body->values->pdata[i];
        const Contract *contract = &body->contracts[i];
        watch_for_signalling(machine, parameter);
        if (!contract_holds(contract, machine->memory, parameter->type, parameter->lanes) ||
            (contract->is_copied &&
             (parameter->type->kind != TYPE_POINTER || !copy_argument(machine, contract, parameter))) ||
            !restrict_object(machine, body, i, contract) ||
            (call && !restrict_object(machine, body, i, &call->contracts[i]))) {
            return false;
        }
    }
    for (guint number = 1; number <= callers_objects; number++) {
        Object *object = memory_object(machine->memory, number);
        object->denied |= object->is_constant ? 0 : body->denied | (call ? call->denied : 0);
    }
    return true;
}

const Value *machine_call(Machine *machine, const Body *body, const Step *call)
{
    guint callers_objects = memory_object_count(machine->memory);
    g_autofree unsigned *denied = g_new(unsigned, callers_objects);
    for (guint i = 0; i < callers_objects; i++) {
        denied[i] = memory_object(machine->memory, i + 1)->denied;
    }
    guint count = body->function->parameters->len;
    Frame *caller = machine->frame;
    Frame frame = {body, body->values->pdata[count]};
    machine->frame = &frame;
    bool is_defined = enter(machine, body, call);
    while (is_defined && !frame.returned) {
        is_defined = frame.next_step < body->steps->len &&
                     take_step(machine, &g_array_index(body->steps, Step, frame.next_step++));
    }
    machine->frame = caller;
    for (guint i = 0; i < memory_object_count(machine->memory); i++) {
        Object *object = memory_object(machine->memory, i + 1);
        object->is_dead |= i >= callers_objects;
        object->denied = i < callers_objects ? denied[i] : 0;
    }
    is_defined =
        is_defined && (!frame.returned->count || contract_holds(&body->contracts[count], machine->memory,
                                                                body->result, frame.returned->lanes));
    return is_defined ? frame.returned : NULL;
}

static void draw_arguments(Reference *reference, Drawing *drawing, GPtrArray *inputs)
{
    for (guint i = 0; i < reference->body->function->parameters->len; i++) {
        Value *parameter = reference->body->values->pdata[i];
        if (parameter->type->kind == TYPE_POINTER) {
            *parameter->lanes = memory_add(reference->machine.memory,
                                           (Object){PARAMETER_BYTES, PARAMETER_ALIGNMENT,
                                                    parameter->type->address_space, parameter->name, (int)i});
        } else {
            Datum *input = datum_new(parameter->name, parameter->type, NULL);
            drawing_fill(drawing, input);
            memcpy(parameter->lanes, input->lanes, input->count * sizeof(Lane));
            g_ptr_array_add(inputs, input);
        }
    }
}

Trial *reference_run(Reference *reference, Drawing *drawing, unsigned attempt, GPtrArray *trace)
{
    Machine *machine = &reference->machine;
    g_autoptr(Trial) trial = g_new(Trial, 1);
    *trial = (Trial){attempt, g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    drawing_start(drawing, attempt);
    memory_start(machine->memory, drawing, trial->inputs);
    draw_arguments(reference, drawing, trial->inputs);
    machine->trace = trace;
    machine->has_signalling_nan = false;
    machine->work_limit = machine->work + WORK_LIMIT;
    const Value *result = machine_call(machine, reference->body, NULL);
    if (!result) {
        return NULL;
    }
    if (result->count) {
        g_ptr_array_add(trial->outputs, datum_new(NULL, result->type, result->lanes));
    }
    memory_collect(machine->memory, trial->outputs);
    for (guint number = 1; number <= memory_object_count(machine->memory); number++) {
        const Object *object = memory_object(machine->memory, number);
        if (object->name) {
            reference->extents[object->parameter] =
                MAX(reference->extents[object->parameter], object->extent);
        }
    }
    trial->has_signalling_nan = machine->has_signalling_nan;
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial)
{
    if (trial) {
        g_ptr_array_unref(trial->inputs);
        g_ptr_array_unref(trial->outputs);
        g_free(trial);
    }
}

size_t reference_extent(const Reference *reference, unsigned parameter)
{
    return reference->extents[parameter];
}

guint64 reference_work(const Reference *reference)
{
    return reference->machine.work;
}
