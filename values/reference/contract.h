/* What attributes and metadata promise of one value. An input that may break a promise gets no claim. */
#pragma once

#include "values/reference/memory.h"

#include "ir/instruction.h"

typedef struct {
    bool is_defined; /* any promise about a value implies this one */
    bool is_nonnull;
    bool is_unaliased;
    unsigned excluded_classes; /* as llvm.is.fpclass numbers them */
    GArray *ranges;            /* of Bits, in pairs; or NULL */
    size_t size, alignment;    /* of what a pointer points to */
    unsigned denied;           /* of the ACCESS bits */
    bool is_copied;            /* byval */
    guint convention;          /* a hash of all on which a call and its callee must agree */
} Contract;

/*
 * Reads a parameter's or an argument's attributes, or what precedes a function's or a call's type. Gives the
 * first that is not known, or NULL.
 */
const char *contract_read(Contract *contract, const Layout *layout, Scope *scope, const Type *type,
                          const char *list);
/* Whether that word of a function's prefix is one that its calls must repeat. */
bool contract_is_for_calls(const char *word);
/* Reads an instruction's metadata, and may add to its flags. False if some is not known. */
bool contract_read_metadata(Contract *contract, Scope *scope, const Instruction *instruction,
                            unsigned *flags);
bool contract_knows_metadata(const char *kind);
void contract_clear(Contract *contract);

bool contract_holds(const Contract *contract, const Memory *memory, const Type *type, const Lane *lanes);
