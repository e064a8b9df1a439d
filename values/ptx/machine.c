/* The loop that runs instructions, and those that steer it. */
#include "values/ptx/machine.h"

#include "base/text.h"

#include <string.h>

enum {
    /* For one call. The remainder of two fp128 values can take over a million. */
    STEP_LIMIT = 4000000,
    BYTES_A_STEP = 256, /* filling a frame counts too */
    DEPTH_LIMIT = 200,
};

void ptx_machine_stop(PtxMachine *machine, RunEnd end, const char *reason)
{
    if (machine->end == RUN_FINISHED) {
        machine->end = end;
        machine->reason = reason;
    }
}

guint64 ptx_machine_push(PtxMachine *machine, guint64 size, guint64 alignment)
{
    PtxMemory *stack = &machine->regions[PTX_REGION_STACK];
    guint64 start = ptx_align(stack->size, CLAMP(alignment, PTX_GRANULE, G_MAXUINT32));
    if (start > PTX_STACK_SIZE || size > PTX_STACK_SIZE - start) {
        ptx_machine_stop(machine, RUN_SKIPPED, "stack limit");
        return 0;
    }
    guint64 end = ptx_align(start + size, PTX_GRANULE);
    memset(stack->bytes + stack->size, PTX_UNWRITTEN, end - stack->size);
    machine->steps += (end - stack->size) / BYTES_A_STEP;
    stack->size = end;
    return PTX_ADDRESS(PTX_REGION_STACK, start);
}

static void compute(PtxMachine *machine, const PtxInstruction *instruction)
{
    guint64 inputs[PTX_MAX_INPUTS] = {0};
    for (guint i = 1; i < instruction->count; i++) {
        inputs[i - 1] = ptx_read(machine, &instruction->operands[i]);
    }
    ptx_write(machine, &instruction->operands[0],
              ptx_compute(instruction->form, instruction->opcode, inputs));
}

static void step(PtxMachine *machine, const PtxInstruction *instruction)
{
    if (++machine->steps > STEP_LIMIT) {
        ptx_machine_stop(machine, RUN_SKIPPED, "step limit");
    } else if (instruction->guard.width && !ptx_read(machine, &instruction->guard)) {
        return;
    } else if (instruction->problem) {
        ptx_machine_stop(machine, RUN_SKIPPED, instruction->problem);
    } else if (instruction->form->execute) {
        instruction->form->execute(machine, instruction);
    } else {
        compute(machine, instruction);
    }
}

/* The bytes of an argument or a result, on the caller's side. */
typedef struct {
    guint8 *bytes;
    guint size;
} Passed;

static const char *find_call_problem(const PtxMachine *machine, const PtxFunction *function,
                                     const Passed *arguments, guint count, Passed result)
{
    if (!function || function->problem) {
        return function ? function->problem : "no such function";
    }
    bool fits = count == function->parameters->len && result.size == function->result.size;
    for (guint i = 0; fits && i < count; i++) {
        fits = arguments[i].size == g_array_index(function->parameters, PtxParameter, i).size;
    }
    return !fits ? "call with other parameters" : machine->depth == DEPTH_LIMIT ? "stack limit" : NULL;
}

static void run_body(PtxMachine *machine, const PtxFunction *function, guint64 frame_address)
{
    g_autofree guint64 *slots = g_memdup2(function->slots->data, function->slots->len * sizeof(guint64));
    for (guint i = 0; i < function->frame_slots->len; i++) {
        slots[g_array_index(function->frame_slots, guint, i)] += frame_address;
    }
    PtxFrame caller = machine->frame;
    machine->frame = (PtxFrame){function, slots, 0, machine->regions[PTX_REGION_STACK].size};
    machine->depth++;
    machine->steps += function->slots->len * sizeof *slots / BYTES_A_STEP;
    machine->carry_origin = PTX_CARRY_UNSET;
    while (machine->end == RUN_FINISHED && machine->frame.next < function->instructions->len) {
        step(machine, &g_array_index(function->instructions, PtxInstruction, machine->frame.next++));
    }
    machine->carry_origin = PTX_CARRY_UNSET;
    machine->depth--;
    machine->frame = caller;
}

static guint8 *stack_bytes(const PtxMachine *machine, guint64 address)
{
    return machine->regions[PTX_REGION_STACK].bytes + (address - PTX_ADDRESS(PTX_REGION_STACK, 0));
}

static void call(PtxMachine *machine, guint64 address, const Passed *arguments, guint count, Passed result)
{
    const PtxFunction *function = ptx_module_function(machine->module, address);
    const char *problem = find_call_problem(machine, function, arguments, count, result);
    if (problem) {
        ptx_machine_stop(machine, RUN_SKIPPED, problem);
        return;
    }
    guint64 stack_size = machine->regions[PTX_REGION_STACK].size;
    guint64 frame = ptx_machine_push(machine, function->frame_size, function->frame_alignment);
    if (!frame) {
        return;
    }
    for (guint i = 0; i < count; i++) {
        guint offset = g_array_index(function->parameters, PtxParameter, i).offset;
        memcpy(stack_bytes(machine, frame + offset), arguments[i].bytes, arguments[i].size);
    }
    run_body(machine, function, frame);
    if (result.size) {
        memcpy(result.bytes, stack_bytes(machine, frame + function->result.offset), result.size);
    }
    machine->regions[PTX_REGION_STACK].size = stack_size;
}

/* Empty unless the operand is a variable of the present frame. */
static Passed pass(const PtxMachine *machine, const PtxOperand *operand)
{
    guint64 address = ptx_read(machine, operand);
    guint64 offset = address - PTX_ADDRESS(PTX_REGION_STACK, 0);
    bool is_in_frame = offset < PTX_STACK_SIZE && offset + operand->width / 8 <= machine->frame.stack_floor;
    return is_in_frame ? (Passed){stack_bytes(machine, address), operand->width / 8}
                       : (Passed){machine->regions[PTX_REGION_STACK].bytes, 0};
}

/* The operands are the callee and its arguments. */
static void call_operands(PtxMachine *machine, const PtxOperand *operands, guint count, Passed result)
{
    g_autofree Passed *arguments = g_new(Passed, count);
    for (guint i = 1; i < count; i++) {
        arguments[i - 1] = pass(machine, &operands[i]);
    }
    call(machine, ptx_read(machine, &operands[0]), arguments, count - 1, result);
}

static void call_for_effect(PtxMachine *machine, const PtxInstruction *instruction)
{
    call_operands(machine, instruction->operands, instruction->count, (Passed){0});
}

static void call_for_result(PtxMachine *machine, const PtxInstruction *instruction)
{
    call_operands(machine, instruction->operands + 1, instruction->count - 1,
                  pass(machine, &instruction->operands[0]));
}

static void branch(PtxMachine *machine, const PtxInstruction *instruction)
{
    machine->frame.next = ptx_read(machine, &instruction->operands[0]);
}

static void do_nothing(PtxMachine *machine, const PtxInstruction *instruction)
{
    (void)machine;
    (void)instruction;
}

/* The label is that of a .branchtargets list, which is kept as an instruction. */
static void branch_indexed(PtxMachine *machine, const PtxInstruction *instruction)
{
    const GArray *instructions = machine->frame.function->instructions;
    guint64 index = ptx_read(machine, &instruction->operands[0]);
    guint64 place = ptx_read(machine, &instruction->operands[1]);
    const PtxInstruction *list =
        place < instructions->len ? &g_array_index(instructions, PtxInstruction, place) : NULL;
    if (list && list->form && g_str_equal(list->form->signatures, "L") && index < list->count) {
        machine->frame.next = ptx_read(machine, &list->operands[index]);
    } else {
        ptx_machine_stop(machine, RUN_SKIPPED, "brx.idx beyond its list");
    }
}

static void leave(PtxMachine *machine, const PtxInstruction *instruction)
{
    (void)instruction;
    machine->frame.next = G_MAXUINT;
}

static void trap(PtxMachine *machine, const PtxInstruction *instruction)
{
    (void)instruction;
    ptx_machine_stop(machine, RUN_TRAPPED, "trap");
}

const PtxForm ptx_control_forms[] = {
    {"bra", "(.uni)?", "l", .execute = branch},
    {"brx.idx", "(.uni)?", "u,l", .execute = branch_indexed},
    {".branchtargets", "", "L", .execute = do_nothing},
    {"call", "(.uni)?", "(r),f,(P) (r),f,(P),x (r),f", .execute = call_for_result},
    {"call", "(.uni)?", "f,(P) f,(P),x f", .execute = call_for_effect},
    {"ret", "(.uni)?", "", .execute = leave},
    {"trap", "", "", .execute = trap},
    {"membar", ".(cta|gl|sys)", "", .execute = do_nothing},
    {"fence", "(.sc|.acq_rel|.acquire|.release)?.(cta|cluster|gpu|sys)", "", .execute = do_nothing},
    {0},
};

PtxMachine *ptx_machine_new(const PtxModule *module)
{
    PtxMachine *machine = g_new0(PtxMachine, 1);
    machine->module = module;
    for (PtxRegion i = PTX_REGION_GLOBAL; i <= PTX_REGION_SHARED; i++) {
        const GByteArray *image = module->images[i];
        machine->regions[i] = (PtxMemory){g_memdup2(image->data, image->len), image->len};
    }
    machine->regions[PTX_REGION_STACK].bytes = g_malloc(PTX_STACK_SIZE);
    return machine;
}

void ptx_machine_free(PtxMachine *machine)
{
    for (PtxRegion i = PTX_REGION_GLOBAL; i <= PTX_REGION_STACK; i++) {
        g_free(machine->regions[i].bytes);
    }
    g_free(machine);
}

static void reset(PtxMachine *machine)
{
    for (PtxRegion i = PTX_REGION_GLOBAL; i <= PTX_REGION_SHARED; i++) {
        PtxMemory *memory = &machine->regions[i];
        if (memory->is_written) {
            memcpy(memory->bytes, machine->module->images[i]->data, memory->size);
            memory->is_written = false;
        }
    }
    machine->steps = 0;
    machine->end = RUN_FINISHED;
    machine->reason = NULL;
}

void ptx_machine_run(PtxMachine *machine, Routine *routine)
{
    guint64 address = ptx_module_find(machine->module, routine->name);
    guint64 pointers[] = {PTX_ADDRESS(PTX_REGION_BLOCK, 0), PTX_ADDRESS(PTX_REGION_BLOCK, routine->second)};
    guint size = machine->module->address_width / 8;
    Passed arguments[] = {{(guint8 *)&pointers[0], size}, {(guint8 *)&pointers[1], size}};
    reset(machine);
    for (routine->finished = 0; routine->finished < routine->block_count; routine->finished++) {
        guint8 *block = routine->blocks + (gsize)routine->finished * routine->block_size;
        machine->regions[PTX_REGION_BLOCK] = (PtxMemory){block, routine->block_size};
        call(machine, address, arguments, G_N_ELEMENTS(arguments), (Passed){0});
        if (machine->end != RUN_FINISHED) {
            break;
        }
        reset(machine);
    }
    routine->end = machine->end;
    routine->reason = text_intern(machine->reason);
}
