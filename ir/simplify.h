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
