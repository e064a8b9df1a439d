/*
 * A module as editable text: the one model that the generator, the mutator and the reducer share. It needs no
 * LLVM. It reads what LLVM prints and what it prints itself; a user's file goes through LLVM first.
 * The triple and the data layout are not part of it: they come from the target.
 */
#pragma once

#include "ir/instruction.h"

typedef struct {
    char *label;             /* "%entry" */
    GPtrArray *instructions; /* of Instruction */
} Block;

typedef struct {
    const Type *type;
    const char *attributes; /* interned; "" or "inreg " */
    const char *name;       /* interned */
} Parameter;

typedef struct {
    const char *prefix; /* linkage, convention and the result's attributes; interned, "" or "fastcc " */
    const Type *result;
    const char *name; /* interned; "@f" */
    GArray *parameters;
    bool is_variadic;
    const char *suffix; /* attributes and the like; interned, "" or " #0" */
    GPtrArray *blocks;
} Function;

typedef struct {
    GPtrArray *entities;
    Scope *scope;
    GPtrArray *functions; /* the definitions */
    const char *stem;     /* if it was parsed: what stands before the number of a name that had only that */
} Program;

#define PROGRAM_FUNCTION(program, i) ((Function *)(program)->functions->pdata[i])
#define FUNCTION_BLOCK(function, i) ((Block *)(function)->blocks->pdata[i])
#define FUNCTION_PARAMETER(function, i) (&g_array_index((function)->parameters, Parameter, i))
#define BLOCK_INSTRUCTION(block, i) ((Instruction *)(block)->instructions->pdata[i])
#define FIRST_INSTRUCTION(program)                                                                           \
    BLOCK_INSTRUCTION(FUNCTION_BLOCK(PROGRAM_FUNCTION((const Program *)(program), 0), 0), 0)

Program *program_new(void);
/* Never fails: what it cannot understand it keeps as text. */
Program *program_parse(const char *text);
Program *program_copy(const Program *program);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* As people should see it. */
char *program_text(const Program *program);
/* With the comments that name each intrinsic, which program_parse() reads back. */
char *program_annotated_text(const Program *program);
void function_print(const Function *function, GString *text);
/* "declare ..." with the function's signature. */
char *function_declaration(const Function *function);

/* `name`, or that with a number, so that no entity or function has it. Interned. */
const char *program_unused_name(const Program *program, const char *name);
Function *program_find_function(const Program *program, const char *name);

/* Adds the entity, or puts it in the place of its namesake. */
void program_add_entity(Program *program, const Entity *entity);
void program_add_line(Program *program, const char *line);
void program_remove_entity(Program *program, guint index);
/* These add to their first argument, which owns the result. */
Function *program_add_function(Program *program, const char *name);
Function *program_add_copy(Program *program, const Function *from);
Block *function_insert_block(Function *function, guint index, const char *label);
void function_add_parameter(Function *function, const Type *type, const char *attributes, const char *name);
/* Takes over `instruction`. */
void block_replace(Block *block, guint index, Instruction *instruction);
Instruction *block_terminator(const Block *block);

/* A place in a program. Start from {0}: `for (Place at = {0}; program_next(program, &at);)`. */
typedef struct {
    Function *function;
    Block *block;
    Instruction *instruction;
    guint function_index, block_index, index;
} Place;

bool program_next(const Program *program, Place *place);
/* Gives the instruction there another text. */
void place_replace(Program *program, Place *place, const char *text);
/* Whether the entity names one of the program's own functions. */
bool program_is_function_mentioned(const Program *program, const Entity *entity);
bool program_has_typed_pointers(const Program *program);
/* The trait of its types that back ends treat most apart, such as "bfloat" or "odd widths"; or "". */
const char *program_type_class(const Program *program);
/* Debug records do not count. */
unsigned program_instruction_count(const Program *program);
