/* A module of PTX, decoded once so that it can be run many times. */
#pragma once

#include "values/ptx/opcode.h"

/* What registers and memory hold until they are written. LLVM reads such things for undefined lanes. */
#define PTX_UNWRITTEN 0xa5

/*
 * Addresses are simulated, and the top bits of one name its region. All fit in 32 bits, and a generic address
 * equals that within its state space.
 */
typedef enum {
    PTX_REGION_BLOCK = 1,
    PTX_REGION_GLOBAL,
    PTX_REGION_CONSTANT,
    PTX_REGION_SHARED,
    PTX_REGION_STACK, /* local variables and parameters */
    PTX_REGION_FUNCTIONS,
    PTX_REGION_COUNT,
} PtxRegion;

#define PTX_REGION_SHIFT 28
#define PTX_ADDRESS(region, offset) (((guint64)(region) << PTX_REGION_SHIFT) + (offset))
#define PTX_STACK_SIZE (512 << 10)
/* Variables are padded to this, since a load may be widened as far as its alignment allows. */
#define PTX_GRANULE 16

/* A call has an array of slots, and every operand is one: a register, a number, an address or a label. */
typedef struct {
    guint slot;  /* a 128-bit register has the next too */
    guint width; /* in bits: of the register, or of a .param variable that is passed */
    bool is_negated;
} PtxOperand;

struct PtxInstruction {
    const PtxOpcode *opcode;
    const PtxForm *form;
    const char *problem; /* why it cannot be run, or NULL */
    PtxOperand guard;    /* without one, its width is 0 */
    PtxOperand *operands;
    guint count;
    guint64 offset; /* of its address */
};

typedef struct {
    guint offset; /* in the frame */
    guint size;
} PtxParameter;

typedef struct {
    const char *problem; /* why it cannot be called, or NULL */
    GArray *instructions;
    GArray *slots;       /* guint64: their values on entry */
    GArray *frame_slots; /* guint: those to which the frame's address is added */
    GArray *parameters;
    PtxParameter result;
    guint frame_size;
    guint frame_alignment;
} PtxFunction;

typedef struct {
    unsigned address_width;
    GPtrArray *functions; /* their addresses are a granule apart */
    GHashTable *symbols;  /* names of functions and variables, to their addresses */
    GByteArray *images[PTX_REGION_COUNT];
} PtxModule;

PtxModule *ptx_module_new(void);
void ptx_module_free(PtxModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxModule, ptx_module_free)

/* 0 if there is no such symbol. */
guint64 ptx_module_find(const PtxModule *module, const char *name);
/* NULL if no function is at that address. */
PtxFunction *ptx_module_function(const PtxModule *module, guint64 address);
/* Replaces any earlier declaration by one that is empty, at the same address. */
PtxFunction *ptx_module_declare(PtxModule *module, const char *name);

static inline guint64 ptx_align(guint64 offset, guint64 alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}
