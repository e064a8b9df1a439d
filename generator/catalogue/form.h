/* An operation on definite types, with holes for its operands. The sweep and the generator both work from
 * forms. */
#pragma once

#include "generator/build/constant.h"
#include "generator/catalogue/dialect.h"
#include "ir/program.h"

typedef struct {
    const Type *type;
    Role role;
    unsigned limit;      /* for ROLE_INDEX, and for an immediate if not 0 */
    const char *choices; /* set for an immediate or metadata: the accepted values, with | between; * is any
                            small number */
} FormOperand;

typedef struct {
    const char *operation; /* interned */
    const Type *result;
    /* $0, $1, ... are the operands. $(a|b|c) is a choice, the first being the plainest. $mN,M is a mask of N
     * lanes below M. */
    char *pattern;
    GArray *operands;
    Entity *declaration; /* of the intrinsic, or NULL */
    unsigned weight;     /* how much code uses it, against others on the same type */
    bool is_strict;      /* constrained floating point */
    bool is_odd;         /* left to campaigns */
    unsigned cost;       /* roughly how many plain instructions' time it takes to compile */
} Form;

#define FORM_OPERAND(form, i) (&g_array_index((form)->operands, FormOperand, i))

/* The operands' types follow, up to a NULL. Takes over `pattern`. */
G_GNUC_NULL_TERMINATED Form *form_new(const char *operation, const Type *result, char *pattern, ...);
/* `choices` has one entry for each parameter, NULL for those that take any value. Strings are borrowed. */
Form *form_for_intrinsic(const char *declaration, const char *const *choices, unsigned choice_count,
                         bool fast_math);
void form_free(Form *form);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Form, form_free)

/* `values` has one entry for each operand. An immediate's may be "", mostly for its plainest choice, or this:
 */
#define FORM_ANY_IMMEDIATE "?"
char *form_fill(const Form *form, char *const *values, GRand *random);
/* A function of the one operation on its parameters. With no `random`, in its plainest spelling. */
Program *form_program(const Form *form, const Backend *backend, GRand *random);
