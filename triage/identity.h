/* Which finding a reduced failure is: its culprit, its id and its title. */
#pragma once

#include "triage/failure.h"

typedef struct {
    const Instruction *instruction; /* in the failure's program; NULL for a combination or a signature */
    /* The instruction's operation; "argument" or "ret" where passing a value is what fails; or NULL. */
    const char *operation;
    const char *types; /* "" for a combination */
} Culprit;

Culprit identity_find_culprit(const Failure *failure);
/* Twelve hex digits, the same in every database. */
char *identity_id(const Failure *failure, const Culprit *culprit);
char *identity_title(const Failure *failure, const Culprit *culprit);
