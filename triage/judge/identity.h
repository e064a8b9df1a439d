/* Which finding a reduced failure is: its culprit, its id and its title. */
#pragma once

#include "triage/failure.h"

typedef struct {
    const Instruction *instruction; /* in the failure's program; NULL for a combination or a signature */
    /* The instruction's operation; "argument" or "ret" where passing a value is what fails; or NULL. */
    const char *operation;
    const char *types;    /* "" for a combination */
    const Entity *global; /* where one is at fault; the operation is then "global", "alias" or "ifunc" */
    unsigned position;    /* of an argument that fails only after others, counting from 1; else 0 */
} Culprit;

Culprit identity_find_culprit(const Failure *failure);
/* Twelve hex digits, the same in every database. */
char *identity_id(const Failure *failure, const Culprit *culprit);
/*
 * The symptom with the back end and the selector, under which a campaign counts other operations with a known
 * finding. NULL if the error has neither a site nor a telling message.
 */
char *identity_fold_key(const Target *target, const Outcome *outcome);
char *identity_title(const Failure *failure, const Culprit *culprit);
