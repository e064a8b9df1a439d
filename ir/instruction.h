/* One instruction: its text, and what can be read from that. Immutable and shared. */
#pragma once

#include "ir/entity.h"

typedef struct {
    const Type *type;
    unsigned start; /* of the value, in the instruction's text */
    unsigned length;
    bool is_fixed; /* no register may take its place: an immarg, a mask, a label */
} Operand;

typedef enum {
    FLAG_NUW = 1 << 0,
    FLAG_NSW = 1 << 1,
    FLAG_NUSW = 1 << 2,
    FLAG_EXACT = 1 << 3,
    FLAG_DISJOINT = 1 << 4,
    FLAG_NNEG = 1 << 5,
    FLAG_SAMESIGN = 1 << 6,
    FLAG_INBOUNDS = 1 << 7,
    FLAG_NNAN = 1 << 8,
    FLAG_NINF = 1 << 9,
    FLAG_NSZ = 1 << 10,
    FLAG_ARCP = 1 << 11,
    FLAG_CONTRACT = 1 << 12,
    FLAG_AFN = 1 << 13,
    FLAG_REASSOC = 1 << 14,
    FLAG_VOLATILE = 1 << 15,
    FLAG_ATOMIC = 1 << 16, /* of a load or a store */
    FLAG_WEAK = 1 << 17,
    FLAG_MUSTTAIL = 1 << 18,
    FLAG_STRICTFP = 1 << 19,
    FLAG_FAST = (FLAG_REASSOC << 1) - FLAG_NNAN,
} InstructionFlag;

typedef enum {
    ORDERING_NONE,
    ORDERING_UNORDERED,
    ORDERING_MONOTONIC,
    ORDERING_ACQUIRE,
    ORDERING_RELEASE,
    ORDERING_ACQ_REL,
    ORDERING_SEQ_CST,
} Ordering;

typedef struct {
    char *name;            /* "%x", or NULL */
    char *text;            /* what follows the "=" */
    const char *opcode;    /* interned */
    const char *operation; /* interned: "fadd", "atomicrmw add", "load atomic", "llvm.pow" */
    char *callee;          /* "@f" in a direct call, or NULL */
    const Type *type;      /* of the result; NULL where the text does not tell */
    unsigned operand_count;
    Operand *operands;     /* a phi's are value, label, value, label, ... */
    unsigned flags;        /* of InstructionFlag */
    const char *predicate; /* of a comparison; interned, or NULL */
    Ordering ordering;     /* of a cmpxchg, that on success */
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
/* Whether it names no metadata, attribute group or named type, and asks nothing of its function. */
bool instruction_is_self_contained(const Instruction *instruction);
/* The first type, among those of its result and its operands, that passes the test; or NULL. */
const Type *instruction_find_type(const Instruction *instruction, bool (*test)(const Type *type));
#define instruction_has_type(instruction, test) (instruction_find_type(instruction, test) != NULL)
/* Whether it makes sense in a function of its own. */
bool instruction_stands_alone(const Instruction *instruction);

/* What it works on, for people: "<4 x float>", or "double to i128" for a conversion. Interned. */
const char *instruction_types(const Instruction *instruction);
/* Its text without the name, the metadata and the operands that are not fixed: equal for like operations. */
char *instruction_shape(const Instruction *instruction);
