/* Chooses how to rewrite an operation. */
#include "fallback/rewrite.h"

#include "fallback/exact/subnormal.h"
#include "fallback/expansion.h"

#include <string.h>

static Rewrite rewrite_by_table(Emitter *e, const Site *site)
{
    const Expansion *row =
        site->count ? expansion_find(site->operation, type_of(site->operands[0]), site->result) : NULL;
    if (!row) {
        return (Rewrite){0};
    }
    Site copy = *site;
    const char *name = row->operation + (site_is_intrinsic(site) ? strlen("llvm.") : 0);
    return (Rewrite){name, expansion_emit(e, row, site->result, copy.operands)};
}

static Rewrite (*const strategies[])(Emitter *, const Site *) = {
    rewrite_atomic, rewrite_constrained,  rewrite_vector_access, rewrite_reduction,    rewrite_predicated,
    rewrite_lanes,  rewrite_by_splitting, rewrite_by_table,      rewrite_by_promotion,
};

static Rewrite by_first_strategy(Emitter *e, const Site *site)
{
    e->predicate = site->predicate;
    for (size_t i = 0; i < COUNT(strategies); i++) {
        Rewrite done = strategies[i](e, site);
        if (done.expansion || done.refusal) {
            return done;
        }
    }
    return (Rewrite){.refusal = "there is no expansion for this operation on this type"};
}

/* A condition, index, length or stride serves every lane, and all must see the same one. */
static Rewrite with_integers_settled(Emitter *e, const Site *site)
{
    Site copy = *site;
    for (unsigned i = 0; i < site->count; i++) {
        if (type_class(type_of(site->operands[i])) == ON_INTEGER) {
            copy.operands[i] = settled(e, site->operands[i]);
        }
    }
    Rewrite done = by_first_strategy(e, &copy);
    for (unsigned i = 0; i < site->count; i++) {
        Value x = copy.operands[i];
        if (x != site->operands[i] && x != done.value && !LLVMGetFirstUse(x)) {
            LLVMInstructionEraseFromParent(x);
        }
    }
    return done;
}

static bool needs_dynamic_mode(Emitter *e, const Site *site)
{
    if (!site_is(site, "llvm.canonicalize")) {
        return false;
    }
    SubnormalMode mode = subnormal_mode(e, scalar_of(site->result));
    return mode.input == TREAT_DYNAMIC || (mode.input == TREAT_IEEE && mode.output == TREAT_DYNAMIC);
}

Rewrite rewrite(Emitter *e, const Site *site)
{
    if (site_is_scalable(site)) {
        return (Rewrite){.refusal = "a scalable vector has no fixed number of lanes to split into"};
    }
    if (has_uneven_lanes(site)) {
        return ILL_TYPED;
    }
    if (needs_dynamic_mode(e, site)) {
        return (Rewrite){.refusal = "the result depends on a denormal mode that is set at run time"};
    }
    Value before = LLVMGetPreviousInstruction(site->instruction);
    Rewrite done = with_integers_settled(e, site);
    if (attribute_of(current_function(e), "strictfp")) {
        Value first = before ? LLVMGetNextInstruction(before) : LLVMGetFirstInstruction(current_block(e));
        done.value = made_strict(e, first, site->instruction, done.value);
    }
    return done;
}
