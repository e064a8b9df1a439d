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
 * What findings with one cause have in common, whatever their operation: the node, the faulting address or a
 * telling message. NULL if the error says too little for that.
 */
char *identity_cause(const Target *target, FailureKind kind, const char *signature, const char *backtrace);
char *identity_title(const Failure *failure, const Culprit *culprit);
