/* Whether the fallback expansions remove a finding. */
#pragma once

#include "db/finding.h"
#include "ir/type.h"
#include "triage/oracle/oracle.h"

/* From best to worst. */
typedef enum {
    CURE_SKIPPED, /* this LLVM does not fail on the case, or cannot read it */
    CURE_REMOVED,
    CURE_NO_EXPANSION,
    CURE_FAILED,
    CURE_COUNT,
} CureStatus;

typedef struct {
    CureStatus status;
    char *detail;      /* the expansions that remove it, or else the reason */
    char *validation;  /* that the validator and the executor pass it, or why they gave no answer; or NULL */
    const char *force; /* for wrong code: the operation to expand. Interned */
} Cure;

void cure_clear(Cure *cure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cure, cure_clear)

const char *cure_status_name(CureStatus status);

/* A type in the module that the target lacks altogether, so that no expansion is to blame; or NULL. */
const Type *verify_foreign_type(const Target *target, const char *ir);

/* Lowers the case, compiles the result in a fresh worker, has the target's validator look at it, and runs it.
 */
Cure verify_case(Compiler *compiler, const Case *one);

/* Sets the case's `fallback`, and its witness's `force`, by the cure. */
void verify_record(const Cure *cure, Case *one);
/* Sets the case's `fallback` if lowering removes the failure. Cheap enough for each new case of a campaign.
 */
void verify_fill_fallback(const Request *request, Case *one);
