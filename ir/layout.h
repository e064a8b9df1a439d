/* Where a target's data layout puts values in memory. Types must have been through layout_spell_out(). */
#pragma once

#include "ir/entity.h"

typedef struct Layout Layout;

/* From the string of a `target datalayout`. It lives for good. */
const Layout *layout_of(const char *text);
bool layout_is_big_endian(const Layout *layout);
/* The width in which a getelementptr computes. */
unsigned layout_index_bits(const Layout *layout, unsigned address_space);

/* The type with each named struct replaced by its body. NULL unless it has a fixed size below a gigabyte. */
const Type *layout_spell_out(Scope *scope, const Type *type);

/* The bytes that a store may overwrite. */
size_t layout_size(const Layout *layout, const Type *type);
/* The distance between two in an array. */
size_t layout_stride(const Layout *layout, const Type *type);
size_t layout_alignment(const Layout *layout, const Type *type);
/* Of a struct's member or an array's element. */
size_t layout_offset(const Layout *layout, const Type *aggregate, unsigned index);
