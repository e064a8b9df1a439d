/* The order in which a lane tries its share of the forms, each alone. */
#pragma once

#include "fuzz/engine.h"
#include "fuzz/state.h"
#include "generator/generator.h"

typedef struct Untried Untried;

/*
 * A target's intrinsics come in families, such as "image" or "wmma", whose members tend to reach as much as
 * each other and to fail together. Each family is sampled, and the more rewarding ones are then worked
 * through first.
 */
Untried *untried_new_intrinsics(const Instance *instance, const TargetState *state);
/* Each generic operation comes once before any comes again, and common ones more often. `runnable` may be
 * NULL. */
Untried *untried_new_generic(const Instance *instance, const TargetState *state, const Runnable *runnable);
void untried_free(Untried *untried);

bool untried_are_done(const Untried *untried);
/* NULL once they are done. */
const Form *untried_take(Untried *untried, GRand *random);
/* An intrinsic's form that was taken has compiled, and reached so many new features. */
void untried_note_success(Untried *untried, const Form *form, unsigned gained);
/* The forms that have compiled. */
const GPtrArray *untried_usable(const Untried *untried);
