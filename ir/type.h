/* IR types. Each exists once and for good, so equal types are equal pointers. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TYPE_VOID,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_NAMED,
    TYPE_FUNCTION,
    TYPE_LABEL,
    TYPE_METADATA,
    TYPE_OTHER, /* tokens and the targets' own types */
} TypeKind;

typedef struct Type {
    const char *text;
    guint hash; /* of the text */
    TypeKind kind;
    unsigned bits;  /* of an integer or a float */
    unsigned count; /* of lanes, elements or members */
    unsigned address_space;
    bool is_scalable;
    const struct Type *element; /* of a vector or an array; a function's result */
    const struct Type *scalar;  /* a vector's element, or else the type itself */
    const struct Type **members;
} Type;

/* Reads the type at *cursor and moves past it. NULL if none starts there. */
const Type *type_parse(const char **cursor);
const Type *type_of(const char *text);
/* Whether a word such as i32, ptr or label stands there. */
bool type_starts_with_keyword(const char *at);
/* An array of the types in a list with commas between. */
GPtrArray *type_list(const char *list);
G_GNUC_PRINTF(1, 2) const Type *type_format(const char *format, ...);

const Type *type_integer(unsigned bits);
const Type *type_pointer(unsigned address_space);
/* `element` in as many lanes as `shape` has, or itself if that is no vector. */
const Type *type_like(const Type *shape, const Type *element);
/* Member or element `index` of a struct or an array, or NULL. */
const Type *type_member(const Type *type, unsigned index);

/* LLVM's time grows with the square of a vector's length, so a search stays away from longer ones. */
#define LONG_VECTOR_LANES 256

bool type_is_vector(const Type *type);
bool type_is_long_vector(const Type *type);
bool type_is_aggregate(const Type *type);
/* Whether a value of it can be a parameter, be loaded and stored, and be written as a constant. */
bool type_is_plain(const Type *type);
/* Of an integer, a float or a fixed vector of them; otherwise 0. */
unsigned type_bits(const Type *type);
/* As in the name of an overloaded intrinsic: "v4f32", "p1". Interned. */
const char *type_mangled(const Type *type);

/* Of its lanes, if it is a vector: more than 64 bits; an integer that is no i1 and no power of two bytes. */
bool type_is_wide(const Type *type);
bool type_has_odd_width(const Type *type);
