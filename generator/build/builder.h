/* Writes random instructions at a cursor in a function, new or old. For generator/ only. */
#pragma once

#include "generator/generator.h"

enum {
    BUILDER_PALETTE = 3,
    BUILDER_TOLERABLE_COST = 16, /* of a form that a mutation brings in */
};

/* Something that dominates the cursor. */
typedef struct {
    const char *name; /* interned */
    const Type *type;
    bool is_used;
} Value;

typedef struct {
    const Generator *generator;
    const Dialect *dialect;
    GRand *random;
    Program *program;
    Function *function;
    Block *block;
    guint index;
    GArray *values;
    unsigned number; /* for the next name */
    /* A function keeps to a few types, so that its instructions meet. */
    const Type *palette[BUILDER_PALETTE];
    unsigned target_percent; /* of operations that are target intrinsics */
    bool is_strict;
    bool may_add_parameters;
    bool is_snippet;
    unsigned depth; /* of operands made for operands */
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

/* A function's suffix: `percent` of the time attributes that change how it is compiled, and otherwise "". */
const char *builder_choose_attributes(const Generator *generator, unsigned percent);
const Type *builder_any_type(Builder *builder);
/* The type of a recent value, or one of the palette. */
const Type *builder_current_type(Builder *builder);
/* A register or a constant of that type. NULL if there is no way to one. */
char *builder_obtain(Builder *builder, const Type *type, Role role, unsigned limit);
/* The same, but never a constant. */
const char *builder_obtain_register(Builder *builder, const Type *type);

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
/* Stores the unused values from position `first` on, so that nothing is dead. */
void builder_keep_alive(Builder *builder, guint first);

/* These write about `size` instructions. From structure.c. */
void builder_write_code(Builder *builder, unsigned size);
void builder_write_call(Builder *builder);
void builder_write_operation(Builder *builder);
