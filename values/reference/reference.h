/*
 * What the IR allows a function to do with given inputs. It is an interpreter that needs no LLVM, and makes
 * no claim about anything that it does not know.
 */
#pragma once

#include "ir/program.h"
#include "values/reference/drawing.h"
#include "values/reference/rules.h"

typedef struct Reference Reference;

/* One call whose behaviour is defined. The arrays are of Datum. */
typedef struct {
    unsigned attempt;
    GPtrArray *inputs;  /* each parameter that is not a pointer, in order; then what was read from memory */
    GPtrArray *outputs; /* the result, if it has one; then what was written */
    bool has_signalling_nan; /* among all its values */
} Trial;

/* It borrows the program. NULL, with an interned reason, if something in the function is not known. */
Reference *reference_new(const Program *program, const Function *function, const Rules *rules,
                         const char **reason);
void reference_free(Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

/* For the function's inputs. `witness` may be NULL. */
Drawing *reference_drawing(const Reference *reference, const json_t *witness);
/* NULL if there is no claim for that attempt's inputs. `trace`, if given, gets the first values, as Datum. */
Trial *reference_run(Reference *reference, Drawing *drawing, unsigned attempt, GPtrArray *trace);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* The most bytes that any trial has needed behind that parameter. */
size_t reference_extent(const Reference *reference, unsigned parameter);
/* A measure of the time that all runs have taken. */
guint64 reference_work(const Reference *reference);

bool reference_knows_operation(const char *operation);
/* Whether it knows what each piece of metadata on the instruction means. */
bool reference_knows_metadata(const Instruction *instruction);
