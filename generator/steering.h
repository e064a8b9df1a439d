/*
 * What a campaign has learnt of one target, so that it stops writing what is known to fail and writes more of
 * what reaches new code. An instruction has several traits, from its operation alone to its exact types; each
 * trait counts its successes and failures. A NULL Steering allows everything.
 */
#pragma once

#include "generator/catalogue/form.h"

typedef struct Steering Steering;

/* What `relative`, if given, forbids is mostly avoided here too. It must outlive the result. */
Steering *steering_new(const Steering *relative);
void steering_free(Steering *steering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steering, steering_free)

bool steering_allows(const Steering *steering, const Instruction *instruction, GRand *random);
bool steering_allows_parameter(const Steering *steering, const Type *type, GRand *random);
/* Whether the keywords of a global's line, or of a function's prefix, suffix or call, have mostly compiled.
 */
bool steering_allows_global(const Steering *steering, const char *line, GRand *random);
bool steering_allows_words(const Steering *steering, const char *text, GRand *random);
/* The same for a parameter's attributes. */
bool steering_allows_attributes(const Steering *steering, const char *text, GRand *random);
/* Whether it would let each of the program's instructions be written. */
bool steering_allows_program(const Steering *steering, const Program *program, GRand *random);
/* Higher for a form that has been tried little or has led to new coverage. */
double steering_promise(const Steering *steering, const Form *form);

void steering_note_success(Steering *steering, const Program *program, bool was_new);
/*
 * The traits to blame for a reduced failing case, as an array of guint32. `culprit` is the instruction that
 * fails alone, or NULL. They are stable across runs, so they can be stored and sent to other processes.
 */
GArray *steering_traits_to_blame(const Program *reduced, const Instruction *culprit);
void steering_blame(Steering *steering, guint32 trait);
/* How often its least tried trait has compiled. */
unsigned steering_familiarity(const Steering *steering, const Instruction *instruction);
/* Whether a function that only takes that type has failed. */
bool steering_forbids_type(const Steering *steering, const Type *type);
/* Whether the like of it has failed alone. */
bool steering_forbids(const Steering *steering, const Instruction *instruction);
