/* What the IR allows a value to be. Vectors and aggregates are flat arrays of lanes. */
#pragma once

#include "ir/layout.h"
#include "values/number.h"

enum {
    MAX_LANES = 1024
};

typedef enum {
    LANE_ANY, /* poison, undef, or more than the reference keeps track of */
    LANE_EXACT,
    LANE_EITHER, /* `bits` or `other` */
    LANE_RANGE,  /* from `bits` to `other`, read as unsigned */
    LANE_NAN,
} LaneKind;

/* What a lane was computed from. Contraction may skip a rounding however the value has travelled since. */
enum {
    MARK_ROUNDED = 1 << 0,
    MARK_CONTRACTS = 1 << 1, /* by an operation that may be contracted */
    MARK_NAN_BITS = 1 << 2,  /* a NaN that was read as another type */
};

typedef struct {
    Bits bits, other;
    guint8 kind;
    guint8 marks;
    guint16 object; /* what a pointer points into, with `bits` for the offset; 0 for null */
} Lane;

#define LANE_OF(...) ((Lane){__VA_ARGS__, .kind = LANE_EXACT})

/* Of an integer, a float or a pointer's offset; NULL for a type that the reference does not know. */
const Format *lane_format(const Type *scalar);
bool lane_allows(const Lane *lane, const Type *scalar, Bits bits);
/* A lane that allows what either does. */
Lane lane_join(const Lane *a, const Lane *b);
/* The marks that it hands on to whatever is made of its bits. */
unsigned lane_marks_as_bits(const Lane *lane, const Type *scalar);
/* Whether the lane is exactly a number below the limit. */
bool lane_is_below(const Lane *lane, guint64 limit);

/* Whether the reference can hold a value of the type, which names no struct. */
bool lanes_can_hold(const Type *type);
unsigned lanes_count(const Type *type);
/* The scalar type of one. */
const Type *lanes_type(const Type *type, unsigned index);
/* Fills the lanes from a constant without addresses in it. False if it is anything else. */
bool lanes_read_constant(const Type *type, const char *text, Lane *lanes);
/* In hex with spaces between; `nan`, `a|b`, `a..b` and `?` stand for loose ones. */
char *lanes_text(const Type *type, const Lane *lanes);
void lane_print(const Lane *lane, const Type *scalar, GString *text);
/* One word of such a text. All but a plain number give LANE_ANY. */
Lane lane_parse(const char *word, const Type *scalar);

/* Between the `bits` of a number or a vector of numbers and its bytes in memory. Padding is zero. */
void lanes_encode(const Layout *layout, const Type *type, const Lane *lanes, guint8 *bytes);
void lanes_decode(const Layout *layout, const Type *type, const guint8 *bytes, Lane *lanes);
