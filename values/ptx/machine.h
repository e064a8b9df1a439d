/* One thread of a GPU. The code that it runs can touch only the regions that it is given. */
#pragma once

#include "values/execute/executor.h"
#include "values/ptx/module.h"

typedef enum {
    PTX_CARRY_UNSET,
    PTX_CARRY_OF_SUM,
    PTX_CARRY_OF_DIFFERENCE,
} PtxCarryOrigin;

typedef struct {
    guint8 *bytes;
    guint64 size;
    bool is_written;
} PtxMemory;

typedef struct {
    const PtxFunction *function;
    guint64 *slots;
    guint next;          /* instruction */
    guint64 stack_floor; /* below it lies what the function may not give back */
} PtxFrame;

struct PtxMachine {
    const PtxModule *module;
    PtxMemory regions[PTX_REGION_COUNT]; /* the stack's size is that of the part in use */
    PtxFrame frame;
    unsigned depth;
    unsigned steps;
    bool carry;
    PtxCarryOrigin carry_origin;
    RunEnd end;
    const char *reason;
};

PtxMachine *ptx_machine_new(const PtxModule *module);
void ptx_machine_free(PtxMachine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxMachine, ptx_machine_free)

/* Each call finds the module's variables as they were declared. */
void ptx_machine_run(PtxMachine *machine, Routine *routine);

/* The first reason stands. */
void ptx_machine_stop(PtxMachine *machine, RunEnd end, const char *reason);
/* The address of so many new bytes on the stack, or 0 if the machine has stopped for want of them. */
guint64 ptx_machine_push(PtxMachine *machine, guint64 size, guint64 alignment);

static inline guint64 ptx_read(const PtxMachine *machine, const PtxOperand *operand)
{
    return machine->frame.slots[operand->slot] ^ operand->is_negated;
}

static inline void ptx_write(PtxMachine *machine, const PtxOperand *operand, guint64 value)
{
    machine->frame.slots[operand->slot] = value & ptx_mask(operand->width);
}
