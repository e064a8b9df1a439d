/* What the verifier does not know about intrinsics. An intrinsic without a hint is tried on everything. */
#pragma once

#include "generator/catalogue/dialect.h"

/* As a hint for a slot: a pointer into the stack. */
#define HINT_STACK "stack"
/* A constant length above this would only make an expansion in line take long. */
#define HINT_LENGTH_LIMIT 300

/* Why the intrinsic is never called, or NULL. */
const char *hints_reason_to_withhold(const char *name, const char *triple);

/*
 * For one of an intrinsic's overloaded types: NULL, a list of types with commas between, or a class that
 * hints_class_holds() understands.
 */
const char *hints_for_slot(const char *name, unsigned slot, unsigned slot_count, int major);
bool hints_is_class(const char *hint);
bool hints_class_holds(const char *hint, const Type *type);

/* Whether the LangRef allows these overloaded types. A NULL follows them. */
bool hints_has_meaning(const char *name, const Type *const *types, unsigned count);
/* Whether the overloaded types make sense together, and on the target. */
bool hints_types_agree(const char *name, const Type *const *types, const Dialect *dialect);
/* Whether the slots need not have the same number of lanes. */
bool hints_slots_are_independent(const char *name);
bool hints_is_conversion(const char *name);
/* A bound on its immediates that depends on the types, or 0. */
unsigned hints_immediate_limit(const char *name, const Type *first_operand);
/* Whether 0 in its first immediate would make the call trivial. */
bool hints_avoids_zero(const char *name);
/* The only values that mean anything in its immediates, with | between, or NULL. */
const char *hints_immediates(const char *name);
