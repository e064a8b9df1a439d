/*
 * Chooses what to mutate. A matcher table is laid out depth first, so the bytes that follow a covered
 * position and are not covered themselves are patterns that begin as that position's did. An entry of the
 * queue is worth as much as there is of that beside the positions that it was the first to reach, and less
 * with each vain try.
 */
#pragma once

#include "fuzz/arena.h"

typedef struct Prospects Prospects;

/* Follows the arena's queue as it grows. */
Prospects *prospects_new(const Arena *arena);
void prospects_free(Prospects *prospects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prospects, prospects_free)

/* Which entries are drawn from. */
typedef struct {
    guint variant;
    bool are_snippets;
} Shelf;

/* `count` positions in the queue, with repeats, as an array of guint. Empty if the shelf is. */
GArray *prospects_draw(Prospects *prospects, Shelf shelf, GRand *random, guint count);
/* A mutant of the entry has reached so many new features. */
void prospects_reward(Prospects *prospects, guint entry, unsigned gained);
/* False if the mutant was lately proposed for the same variant. Small snippets have few mutants. */
bool prospects_admit(Prospects *prospects, guint variant, const Program *mutant);
