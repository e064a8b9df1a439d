/* What a target, its flags and a function's attributes change about the meaning of IR. */
#pragma once

#include "codegen/compiler.h"
#include "ir/layout.h"

typedef struct {
    const Layout *layout;
    unsigned flags;          /* of InstructionFlag: as if every operation on floats had them */
    bool may_flush;          /* denormals may count as zero */
    bool has_legacy_nans;    /* as on MIPS before 2008, where the bit that makes a NaN quiet is inverted */
    bool has_loose_division; /* as in OpenCL, where fdiv and sqrt need not round correctly below double */
    bool is_tight;           /* elementary functions are within 1 ULP */
    int flat_space;          /* the address space that overlaps the others, or -1 */
} Rules;

/* Gives an interned reason if some flag may change what code computes in a way that is not known. */
const char *rules_for_target(Rules *rules, Compiler *compiler, const Target *target);

enum {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
};

/*
 * Applies a function's or a call's attributes, and adds to *denied what they forbid it to do to its caller's
 * memory. Gives the first that is not known, or NULL.
 */
const char *rules_apply_attributes(Rules *rules, Scope *scope, const char *list, unsigned *denied);
/* What an attribute such as readonly forbids, of the ACCESS bits. */
unsigned rules_denied_by(const char *attribute);
