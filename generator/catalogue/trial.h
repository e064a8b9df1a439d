/* Inside a worker: asks the verifier whether a call of an intrinsic is valid, and finds operands that make it
 * so. */
#pragma once

#include "codegen/llvm.h"
#include "generator/catalogue/form.h"

enum {
    TRIAL_MAX_SLOTS = 6
};

/* An intrinsic's overloaded types are its slots. */
typedef struct {
    const Type *types[TRIAL_MAX_SLOTS];
} Overload;

/* What a slot's type must be like, for the other types to be derived from it. */
typedef struct {
    bool needs_vector;  /* they come from its lanes or its element */
    bool needs_integer; /* they are twice or half as wide */
    unsigned parts;     /* its lanes are divided by this */
} Slot;

typedef struct {
    const Dialect *dialect;
    unsigned id;
    const char *name;
    unsigned slot_count;
    Slot slots[TRIAL_MAX_SLOTS];
    GPtrArray *choices; /* for each parameter NULL, or the values that an immediate takes, with | between */
    char *objection;    /* the most telling of the verifier's messages so far */
} Trial;

void trial_begin(Trial *trial, const Dialect *dialect, unsigned id);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* The declaration for people, with T0, T1, ... for the slots and N for lanes. NULL if LLVM cannot make it. */
char *trial_signature(const Trial *trial);

/*
 * The annotated declaration for these types if a call of it verifies, or NULL. Until one has, this also
 * searches for immediates and metadata, and learns all that are accepted.
 */
char *trial_try(Trial *trial, const Overload *overload);
