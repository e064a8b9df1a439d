/* Writes random instructions at a cursor in a function, new or old. For generator/ only. */
#pragma once

#include "generator/generator.h"

enum {
    BUILDER_PALETTE = 3,
    BUILDER_REPERTOIRE = 24,
    BUILDER_SCRATCH_BYTES = 256,
    BUILDER_TOLERABLE_COST = 16, /* of a form that a mutation brings in */
};

/* Something that dominates the cursor. */
typedef struct {
    const char *name; /* interned */
    const Type *type;
    bool is_used;
    unsigned taken_for; /* the builder's `attempts` when it was last chosen as an operand */
} Value;

/* Each function has one of its own, so that what is rare among all programs is dense in some. */
typedef struct {
    const Type *palette[BUILDER_PALETTE]; /* a few types, so that its instructions meet */
    guint32 salt;                         /* chooses which operations are left out */
    unsigned kept_eighths;                /* of them */
    unsigned intrinsic_percent;           /* of operations. With 0, none of the target's own either */
    unsigned constant_percent;            /* of operands */
    unsigned loose_percent;   /* of those: undef, poison, and counts and indices that are out of range */
    unsigned reuse_percent;   /* of operands that were used before */
    unsigned global_percent;  /* of addresses */
    unsigned control_percent; /* of steps: a branch or a loop */
    unsigned call_percent;
    unsigned memory_percent;  /* a stack slot or a run of accesses */
    unsigned extreme_percent; /* of constants: 0, 1 and -1 */
    unsigned echo_percent;    /* of the others: an earlier one again, or one that follows from it */
    unsigned
        folded_percent; /* of operations that may have only constants, as inlining and unrolling leave them */
    unsigned load_percent;                      /* of new inputs; the others are parameters */
    const Form *repertoire[BUILDER_REPERTOIRE]; /* if there is one, all operations come from it */
    unsigned repertoire_count;
} Style;

typedef struct {
    const Generator *generator;
    const Dialect *dialect;
    GRand *random;
    Program *program;
    Function *function;
    Block *block;
    guint index;
    GArray *values;
    unsigned number;   /* for the next name */
    unsigned attempts; /* to write an instruction, counted from 1 */
    Style style;
    unsigned target_percent; /* of operations that are target intrinsics */
    bool is_strict;
    bool may_add_parameters;
    bool is_snippet;
    unsigned depth;       /* of operands made for operands */
    unsigned output_size; /* of a runnable function, so far */
} Builder;

#define BUILDER_VALUE(builder, i) (&g_array_index((builder)->values, Value, i))

/* The cursor is put before instruction `index` of `block`, which is after any phi. */
void builder_begin(Builder *builder, const Generator *generator, Program *program, Function *function,
                   Block *block, guint index);
/* The same in a new snippet. `suffix` is as a Function has it. */
void builder_begin_snippet(Builder *builder, const Generator *generator, bool is_kernel, const char *suffix);
/* Keeps its values alive and hands it over. NULL if nothing was written. */
Program *builder_end_snippet(Builder *builder);
void builder_clear(Builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

const char *builder_new_name(Builder *builder, char stem);
void builder_add_value(Builder *builder, const char *name, const Type *type, bool is_used);
/* NULL if steering objects. */
const char *builder_add_parameter(Builder *builder, const Type *type, const char *attributes);
/* Inserts the instruction unless steering objects. Returns its name ("" if `result` is void), or NULL. */
G_GNUC_PRINTF(3, 4) const char *builder_emit(Builder *builder, const Type *result, const char *format, ...);
/* The same, for what must be there: a terminator or a phi. */
G_GNUC_PRINTF(3, 4) void builder_put(Builder *builder, const char *name, const char *format, ...);

/* From style.c. A function's suffix: `percent` of the time attributes that change how it is compiled. */
const char *builder_choose_attributes(const Generator *generator, unsigned percent);
Style builder_choose_style(Builder *builder);
bool builder_suits_type(const Builder *builder, const Type *type);
bool builder_suits_form(const Builder *builder, const Form *form);
const Type *builder_any_type(Builder *builder);
/* The type of a recent value, or one of the palette. */
const Type *builder_current_type(Builder *builder);
/* A register or a constant of that type. NULL if there is no way to one. */
char *builder_obtain(Builder *builder, const Type *type, Role role, unsigned limit);
/* The same, with zeroes as the last resort. */
char *builder_any_value(Builder *builder, const Type *type);
/* The same, but never a constant. */
const char *builder_obtain_register(Builder *builder, const Type *type);

/* A recent integer as a pointer. NULL if there is none of its width. */
const char *builder_cast_address(Builder *builder, const Type *pointer);
/* A comparison or a conversion of a value of type `source`, or a load. NULL if none gives the type. */
const char *builder_compute(Builder *builder, const Type *type, const Type *source);
Role builder_role_of(const Instruction *instruction, unsigned index);

/* Writes the form on obtained operands. Returns as builder_emit(). */
const char *builder_emit_form(Builder *builder, const Form *form);
/* The same on the given operands. Those that are NULL are obtained. */
const char *builder_emit_form_on(Builder *builder, const Form *form, const char *const *given);
/* Likewise for an instruction of another function. Its fixed operands stay as they are. */
const char *builder_emit_copy(Builder *builder, const Instruction *instruction, const char *const *given);
/* A form that works on the type, by weight. NULL if there is none. */
const Form *builder_choose_form(Builder *builder, const Type *type);
/* One of the generator's aimed forms, on that type if it finds one; `type` may be NULL. NULL if none suits.
 */
const Form *builder_choose_aimed(const Builder *builder, const Type *type);
/* Stores the unused values from position `first` on, so that nothing is dead. */
void builder_keep_alive(Builder *builder, guint first);

/* From dense.c. */
Style builder_choose_dense_style(Builder *builder);
/* Mostly one that takes the type. */
const Form *builder_choose_from_repertoire(const Builder *builder, const Type *type);

/* From structure.c. */
void builder_write_code(Builder *builder, unsigned size);
/* On `flag`, an i1, or with NULL on anything. An instruction must follow the cursor. */
void builder_write_branch(Builder *builder, unsigned size, const char *flag);
void builder_write_operation(Builder *builder);

/* From calls.c. */
void builder_write_call(Builder *builder);
/* Ends the function, in place of the instruction after the cursor: with a result, a tail call or neither. */
void builder_write_return(Builder *builder);
/* Makes the function variadic, and reads some of its arguments. */
void builder_write_variadic(Builder *builder);
/* A calling convention for a device function, or "". A space follows it. */
const char *builder_choose_convention(const Generator *generator, unsigned percent);

/* From memory.c: a stack slot in use, or accesses to neighbouring places. */
void builder_write_memory(Builder *builder);

/* From globals.c. The address of a new global in that space, or NULL. */
char *builder_global_address(Builder *builder, unsigned address_space);
/* A name that no other text has, now and then an odd one. Interned. */
const char *builder_global_name(Builder *builder, const char *stem, const char *text);

/* From debug.c: describes the first function and its values. */
void builder_add_debug_info(Builder *builder);

/* From runnable.c. */
void builder_begin_runnable(Builder *builder);
void builder_store_output(Builder *builder, const Value *value);
/* A place in the scratch memory; `offset` is below BUILDER_SCRATCH_BYTES. */
const char *builder_scratch_address(Builder *builder, unsigned offset);
void builder_end_runnable(Builder *builder);
