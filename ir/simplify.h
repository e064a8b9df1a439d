/* Plainer spellings of instructions and entities, for a reducer to try. The result may not verify. */
#pragma once

#include "ir/program.h"

/* Kinds of decoration: flags, attributes, alignment, scope and ordering. */
extern const size_t simplify_decoration_count;
/* The instruction's text without that kind, or NULL if it has none or needs it. */
char *simplify_decoration(const Instruction *instruction, size_t kind);
/* A variable's line with zeroes for its initializer. */
char *simplify_zero_initializer(const Entity *global);
/* The same with just that member of its initializer, or NULL. */
char *simplify_keep_member(const Entity *global, unsigned index);
void simplify_drop_declaration_attributes(Program *program, const Entity *declaration);
/* Attachments and debug information. */
void simplify_drop_metadata(Program *program);
/* Cuts each long array of plain data down to one element. False if there is none. */
bool simplify_shorten_data(Program *program);
/* Takes the CPU and the features out of every attribute group. */
void simplify_drop_cpu_attributes(Program *program);
/* The same, for text that LLVM printed. */
char *simplify_text_without_cpu(const char *text);

/* A module of that function, under a name of ours and without attribute groups, and of what it mentions. */
Program *simplify_function_alone(const Program *program, const Function *function);

/* Kinds of a global's decoration: linkage, thread-local storage, section, alignment and so on. */
extern const size_t simplify_global_decoration_count;
/* Its line without that kind, or NULL if it has none. */
char *simplify_global_decoration(const Entity *global, size_t kind);
/* Gives a global or an outside function a plain name, everywhere. False if it has one, or LLVM knows its
 * name. */
bool simplify_global_name(Program *program, const Entity *entity);
/*
 * Takes an argument out of a call, or with G_MAXUINT its convention and its being variadic, and declares the
 * callee to match. False if the call is not of an outside function or through a pointer, or has no such
 * thing.
 */
bool simplify_call(Program *program, Place *call, unsigned argument);
