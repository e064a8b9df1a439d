/* An operation on one lane of each operand, with all the freedom that the LangRef gives a back end. */
#pragma once

#include "values/reference/lane.h"
#include "values/reference/operation.h"
#include "values/reference/rules.h"

typedef struct Calculation Calculation;

/* Scalar types, with NULL after the last. */
typedef struct {
    const Type *operands[MAX_OPERANDS];
    const Type *results[MAX_RESULTS];
} Signature;

/* How many operands the opcode or intrinsic takes, not counting an immediate one; 0 if it is not known. */
unsigned calculation_arity(const char *name);
/* `variant` is a predicate, an immediate with its type, or "". NULL if it or the types do not fit. */
Calculation *calculation_new(const char *name, const Signature *signature, const char *variant,
                             unsigned flags, const Rules *rules);
void calculation_free(Calculation *calculation);

/*
 * False if the behaviour may be undefined. `may_signal` says whether a NaN of unknown bits may be a
 * signalling one. `results` may be an operand.
 */
bool calculation_run(Calculation *calculation, const Lane *const *operands, bool may_signal, Lane *results);
/* What nnan, ninf and nsz leave of a float that an operation only hands on. */
Lane calculation_pass(Lane lane, const Type *scalar, unsigned flags);
