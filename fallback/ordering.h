/* The ordering and scope of an atomic instruction, and how its replacement keeps them. */
#pragma once

#include "fallback/emitter.h"

/* As a compare-and-swap would have them. */
typedef struct {
    Value original;
    LLVMAtomicOrdering success, failure;
} Ordering;

Ordering ordering_of(Value instruction);
/* Why this target cannot keep it, or NULL. */
const char *ordering_objection(Emitter *e, const Ordering *ordering);

/* Equal for equal scopes, within one LLVM context. */
unsigned ordering_scope_number(const Ordering *ordering);
void ordering_copy_scope(Emitter *e, const Ordering *ordering, Value instruction);

/* These go before and after the replacement. They emit nothing where the back end keeps orderings. */
void ordering_fence_before(Emitter *e, const Ordering *ordering);
void ordering_fence_after(Emitter *e, const Ordering *ordering);

/* Whether a load or store is best kept by a monotonic one between those fences. */
bool ordering_prefers_relaxed(Emitter *e, const Ordering *ordering);
/* Makes a load or store that monotonic one, which no request reaches again. */
void ordering_relax(Emitter *e, Value access);
bool ordering_is_relaxed(Emitter *e, Value access);
