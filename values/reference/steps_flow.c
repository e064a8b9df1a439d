/* Branches, phis and calls. */
#include "values/reference/machine.h"

#include "ir/edit.h"
#include "ir/literal.h"

#include <string.h>

static bool run_phi(Machine *machine, const Step *step)
{
    (void)machine;
    for (unsigned i = 0; i < step->result->count; i++) {
        step->result->lanes[i] =
            calculation_pass(step->spare->lanes[i], lanes_type(step->result->type, i), step->flags);
    }
    return true;
}

static bool prepare_phi(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    step->action = run_phi;
    step->spare = body_add_value(body, step->result->type);
    return true;
}

/* A block's phis all read their operands before any of them changes. */
static bool jump(Frame *frame, const Value *label)
{
    const GArray *steps = frame->body->steps;
    for (guint at = label->first_step; at < steps->len && g_array_index(steps, Step, at).action == run_phi;
         at++) {
        const Step *phi = &g_array_index(steps, Step, at);
        unsigned i = 0;
        while (i < phi->operand_count && phi->operands[i + 1] != frame->block) {
            i += 2;
        }
        if (i >= phi->operand_count) {
            return false;
        }
        memcpy(phi->spare->lanes, phi->operands[i]->lanes, phi->spare->count * sizeof(Lane));
    }
    frame->block = label;
    frame->next_step = label->first_step;
    return true;
}

static bool run_branch(Machine *machine, const Step *step)
{
    if (step->operand_count == 1) {
        return jump(machine->frame, step->operands[0]);
    }
    const Lane *condition = step->operands[0]->lanes;
    return condition->kind == LANE_EXACT &&
           jump(machine->frame, step->operands[condition->bits.word[0] ? 1 : 2]);
}

static bool run_switch(Machine *machine, const Step *step)
{
    const Lane *condition = step->operands[0]->lanes;
    const Value *label = step->operands[1];
    for (unsigned i = 2; i < step->operand_count; i += 2) {
        label = bits_equal(condition->bits, step->operands[i]->lanes->bits) ? step->operands[i + 1] : label;
    }
    return condition->kind == LANE_EXACT && jump(machine->frame, label);
}

static bool prepare_branch(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    bool is_switch = *step->operation == 's';
    for (unsigned i = 0; i < step->operand_count; i++) {
        bool is_label = is_switch ? i % 2 : i || step->operand_count == 1;
        if (step->operands[i]->type->kind != (is_label ? TYPE_LABEL : TYPE_INTEGER)) {
            return false;
        }
    }
    step->action = is_switch ? run_switch : run_branch;
    return step->operand_count && step->operand_count % 2 != is_switch;
}

static bool run_return(Machine *machine, const Step *step)
{
    machine->frame->returned = step->operand_count ? step->operands[0] : step->result;
    return true;
}

static bool prepare_return(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    step->action = run_return;
    return (step->operand_count ? step->operands[0] : step->result)->type == body->result;
}

static bool run_call(Machine *machine, const Step *step)
{
    for (unsigned i = 0; i < step->operand_count; i++) {
        Value *parameter = step->callee->values->pdata[i];
        memcpy(parameter->lanes, step->operands[i]->lanes, parameter->count * sizeof(Lane));
        for (unsigned lane = 0; step->flags & FLAG_MUSTTAIL && lane < parameter->count; lane++) {
            const Object *object = memory_object(machine->memory, parameter->lanes[lane].object);
            if (object && !object->name && !object->is_constant) {
                return false;
            }
        }
        for (unsigned lane = 0; step->flags & FLAG_FAST && lane < parameter->count; lane++) {
            parameter->lanes[lane] =
                calculation_pass(parameter->lanes[lane], lanes_type(parameter->type, lane), step->flags);
        }
    }
    const Value *returned = machine_call(machine, step->callee, step);
    for (unsigned i = 0; returned && i < step->result->count; i++) {
        step->result->lanes[i] =
            calculation_pass(returned->lanes[i], lanes_type(returned->type, i), step->flags);
    }
    return returned != NULL;
}

static bool prepare_call(Machine *machine, Body *body, Step *step)
{
    (void)body;
    const Function *function = program_find_function(machine->program, step->instruction->callee);
    if (!function) {
        return machine_refuse(machine, "what inline assembly or a call to the outside does");
    }
    Body *callee = step->callee = machine_prepare(machine, function);
    if (!callee || edit_is_kernel(function) || callee->result != step->result->type ||
        function->parameters->len != step->operand_count) {
        return false;
    }
    for (unsigned i = 0; i <= step->operand_count; i++) {
        if (callee->contracts[i].convention != step->contracts[i].convention ||
            (i < step->operand_count &&
             ((const Value *)callee->values->pdata[i])->type != step->operands[i]->type)) {
            return false;
        }
    }
    /* Either kind of tail call must leave the stack alone. */
    step->flags |= literal_is_tail_call(step->instruction) ? FLAG_MUSTTAIL : 0;
    step->action = run_call;
    return true;
}

/* What is unreachable, or traps, assumes the impossible. */
static bool run_assumption(Machine *machine, const Step *step)
{
    (void)machine;
    const Value *condition = step->operand_count ? step->operands[0] : NULL;
    return condition && condition->type->bits == 1 && lane_is_below(condition->lanes, 2) &&
           condition->lanes->bits.word[0];
}

static bool prepare_assumption(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    step->action = run_assumption;
    return true;
}

static bool run_nothing(Machine *machine, const Step *step)
{
    (void)machine;
    (void)step;
    return true;
}

/* Its result, if it has one, stays LANE_ANY. */
static bool prepare_nothing(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    step->action = run_nothing;
    return true;
}

const StepKind flow_steps[] = {
    {"phi", prepare_phi},
    {"br switch", prepare_branch},
    {"ret", prepare_return},
    {"call", prepare_call},
    {"unreachable llvm.assume llvm.trap llvm.ubsantrap", prepare_assumption},
    {"fence ptrtoint inttoptr llvm.donothing llvm.sideeffect", prepare_nothing},
    {0},
};
