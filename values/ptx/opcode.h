/* What a mnemonic such as add.rn.ftz.f32 means. Whatever no form spells out is unknown, and is never run. */
#pragma once

#include "values/number.h"

#include <glib.h>

#define PTX_MAX_INPUTS 4

typedef enum {
    PTX_BITS,
    PTX_UNSIGNED,
    PTX_SIGNED,
    PTX_FLOAT,
} PtxKind;

typedef struct {
    const char *name;
    PtxKind kind;
    unsigned width; /* of one lane */
    unsigned lanes;
    Format format; /* of a float's lane */
} PtxType;

typedef enum {
    PTX_GENERIC,
    PTX_GLOBAL,
    PTX_CONSTANT,
    PTX_SHARED,
    PTX_LOCAL,
    PTX_PARAMETER,
} PtxSpace;

typedef enum {
    PTX_FLUSH = 1 << 0,
    PTX_SATURATE = 1 << 1,
    PTX_KEEP_NAN = 1 << 2,
    PTX_RECTIFY = 1 << 3,
    PTX_INTEGRAL = 1 << 4, /* rounds to a whole number */
    PTX_CARRY_OUT = 1 << 5,
    PTX_HIGH = 1 << 6,
    PTX_WRAP = 1 << 7,
    PTX_LEFT = 1 << 8,
    PTX_AND = 1 << 9,
    PTX_OR = 1 << 10,
    PTX_XOR = 1 << 11,

    /* A comparison or a test is the set of answers that satisfy it. */
    PTX_LESS = 1 << 12,
    PTX_EQUAL = 1 << 13,
    PTX_GREATER = 1 << 14,
    PTX_UNORDERED = 1 << 15,
    PTX_NORMAL = 1 << 16,
    PTX_SUBNORMAL = 1 << 17,
    PTX_INFINITE = 1 << 18,
} PtxFlag;

typedef struct PtxOpcode PtxOpcode;
typedef struct PtxInstruction PtxInstruction;
typedef struct PtxMachine PtxMachine;

/*
 * One syntax of one instruction. A signature is its operands' punctuation, with a letter for each operand:
 *
 *   a b  of the first or second type       A B  the same, perhaps in a wider register
 *   w    twice the first type's width      h q  a half or a quarter of it
 *   u    32 bits                           p    a predicate
 *   m    an address with an offset         f    an address alone
 *   l    a label                           L    a list of them
 *   r    a .param variable                 P    a list of them
 *   x    a name that does not matter       V    as many A as .v2 or .v4 asks
 */
typedef struct {
    const char *name;
    const char *modifiers;  /* a regex for the rest of the mnemonic, in which a dot is just a dot */
    const char *signatures; /* separated by spaces */
    /* The first operand from the others, which are zero above their width. */
    guint64 (*compute)(const PtxOpcode *opcode, const guint64 *x);
    /* For all that is not so simple. */
    void (*execute)(PtxMachine *machine, const PtxInstruction *instruction);
} PtxForm;

struct PtxOpcode {
    const char *mnemonic;
    GPtrArray *forms;      /* those that match; the operands decide between them */
    const PtxType *type;   /* the first that it names */
    const PtxType *source; /* the last */
    unsigned flags;
    mpfr_rnd_t rounding;
    PtxSpace space;
    unsigned vector;
};

/* Each ends in an empty row. */
extern const PtxForm ptx_integer_forms[], ptx_bit_forms[], ptx_real_forms[], ptx_convert_forms[],
    ptx_select_forms[], ptx_memory_forms[], ptx_control_forms[];

#define PTX_INTEGERS ".[us](16|32|64)"
#define PTX_WORDS ".b(16|32|64)"
#define PTX_ROUNDING ".r[nzmp]"

/* It lives as long as the process. */
const PtxOpcode *ptx_opcode_find(const char *mnemonic);
/* NULL if `name`, without its dot, is no type. */
const PtxType *ptx_type_find(const char *name, size_t length);
/* The form's compute(), on each lane. */
guint64 ptx_compute(const PtxForm *form, const PtxOpcode *opcode, const guint64 inputs[PTX_MAX_INPUTS]);

static inline guint64 ptx_mask(guint64 width)
{
    return width >= 64 ? G_MAXUINT64 : (UINT64_C(1) << width) - 1;
}

/* The type's bits of `value` as a number. */
static inline __int128 ptx_integer(const PtxType *type, guint64 value)
{
    guint64 sign = type->kind == PTX_SIGNED ? UINT64_C(1) << (type->width - 1) : 0;
    return (__int128)((value & ptx_mask(type->width)) ^ sign) - sign;
}

/* The nearest number that the type holds, extended to 64 bits. */
static inline guint64 ptx_clamp(const PtxType *type, __int128 value)
{
    __int128 greatest = ptx_mask(type->width - (type->kind == PTX_SIGNED));
    __int128 least = type->kind == PTX_SIGNED ? -greatest - 1 : 0;
    return (guint64)CLAMP(value, least, greatest);
}
