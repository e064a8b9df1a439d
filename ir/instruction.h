/* One instruction: its text, and what can be read from that. Immutable and shared. */
#pragma once

#include "ir/entity.h"

typedef struct {
    const Type *type;
    unsigned start; /* of the value, in the instruction's text */
    unsigned length;
    bool is_fixed; /* no register may take its place: an immarg, a mask, a label */
} Operand;

typedef struct {
    char *name;            /* "%x", or NULL */
    char *text;            /* what follows the "=" */
    const char *opcode;    /* interned */
    const char *operation; /* interned: "fadd", "atomicrmw add", "load atomic", "llvm.pow" */
    char *callee;          /* "@f" in a direct call, or NULL */
    const Type *type;      /* of the result; NULL where the text does not tell */
    unsigned operand_count;
    Operand *operands; /* a phi's are value, label, value, label, ... */
} Instruction;

Instruction *instruction_new(const char *name, const char *text, Scope *scope);
/* One with no name and no operand, such as "ret void". It is made once and lives for good. */
const Instruction *instruction_constant(const char *text);
Instruction *instruction_ref(const Instruction *instruction);
void instruction_unref(Instruction *instruction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instruction, instruction_unref)

char *instruction_operand(const Instruction *instruction, unsigned index);
bool instruction_operand_is_register(const Instruction *instruction, unsigned index);
bool instruction_operand_is(const Instruction *instruction, unsigned index, const char *value);
/* A renamed copy. `values` has for each operand NULL, or a value to put in the place of one that is not
 * fixed. */
Instruction *instruction_with_values(const Instruction *instruction, const char *name,
                                     const char *const *values);
Instruction *instruction_with_operand(const Instruction *instruction, unsigned index, const char *value,
                                      Scope *scope);

bool instruction_is(const Instruction *instruction, const char *opcode);
/* Whether the text starts with an opcode whose second operand is written without its type. */
bool instruction_starts_paired(const char *text);
/* The length of its text without the metadata that is attached to it. */
size_t instruction_code_length(const Instruction *instruction);
bool instruction_is_terminator(const Instruction *instruction);
/* Debug records and the intrinsics that came before them. */
bool instruction_is_debug(const Instruction *instruction);
bool instruction_is_assembly(const Instruction *instruction);
bool instruction_is_atomic(const Instruction *instruction);
/* Whether it makes sense in a function of its own. */
bool instruction_stands_alone(const Instruction *instruction);

/* What it works on, for people: "<4 x float>", or "double to i128" for a conversion. Interned. */
const char *instruction_types(const Instruction *instruction);
/* Its text without the name, the metadata and the operands that are not fixed: equal for like operations. */
char *instruction_shape(const Instruction *instruction);
