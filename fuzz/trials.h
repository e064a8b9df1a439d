/*
 * The order in which a lane tries its share of the target's intrinsics alone. They come in families, such as
 * "image" or "wmma", whose members tend to reach as much as each other and to fail together. Each family is
 * sampled, and the more rewarding ones are then worked through first.
 */
#pragma once

#include "fuzz/arena.h"
#include "fuzz/campaign.h"

typedef struct Trials Trials;

Trials *trials_new(const Shift *shift, const Arena *arena);
void trials_free(Trials *trials);

bool trials_are_done(const Trials *trials);
/* NULL once they are done. */
const Form *trials_take(Trials *trials, GRand *random);
/* A form that was taken has compiled, and reached so many new features. */
void trials_note_success(Trials *trials, const Form *form, unsigned gained);
/* The forms that have compiled. */
const GPtrArray *trials_usable(const Trials *trials);
