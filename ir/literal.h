/* What IR text spells out: constants, and the parts of an instruction that are not operands. */
#pragma once

#include "ir/instruction.h"

typedef enum {
    LITERAL_OTHER,       /* an expression, or a form that is not known */
    LITERAL_UNDEFINED,   /* undef or poison */
    LITERAL_ZERO,        /* zeroinitializer or null */
    LITERAL_DECIMAL,     /* `text` is an integer or a float, with its sign */
    LITERAL_BITS,        /* `text` is the value's bits in hex */
    LITERAL_DOUBLE_BITS, /* `text` is the bits of an equal double */
    LITERAL_INFINITY,
    LITERAL_QUIET_NAN, /* for these two, `text` is the payload in hex */
    LITERAL_SIGNALLING_NAN,
    LITERAL_LIST,   /* of a vector, an array or a struct */
    LITERAL_SPLAT,  /* it has one member */
    LITERAL_STRING, /* c"..." or !"..."; `text` has its bytes, NULs among them */
    LITERAL_GLOBAL, /* `text` is the name */
} LiteralKind;

typedef struct {
    LiteralKind kind;
    bool is_negative; /* an infinity or a NaN */
    char *text;
    size_t length; /* of a string */
    GStrv members; /* without their types */
} Literal;

Literal literal_read(const char *text);
void literal_clear(Literal *literal);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Literal, literal_clear)

/* The items in the first brackets, each without its type: of `range(i8 0, 9)`, or of `!0 = !{i8 0, i8 9}`. */
GStrv literal_items(const char *text);
/* The type in an attribute such as byval(i32), or NULL. */
const Type *literal_attribute_type(const char *attribute);
/* The initializer of a constant that asks for nothing but an alignment, which is 0 if left out; or NULL. */
char *literal_initializer(const Entity *global, size_t *alignment);

/* What a getelementptr steps over or an alloca makes room for, or NULL. */
const Type *literal_element_type(const Instruction *instruction);
/* 0 if it states none. */
size_t literal_alignment(const Instruction *instruction);
/* Of unsigned: those of an extractvalue or an insertvalue. */
GArray *literal_indices(const Instruction *instruction);
/* Its metadata, as pairs of a kind ("!range") and a node. */
GStrv literal_attachments(const Instruction *instruction);

/* Lists of attributes in a direct call: before its type, of one argument, and after the arguments. */
char *literal_call_prefix(const Instruction *call);
char *literal_argument_attributes(const Instruction *call, unsigned index);
char *literal_call_suffix(const Instruction *call);
/* Whether it promises to leave its caller's stack alone. */
bool literal_is_tail_call(const Instruction *call);
