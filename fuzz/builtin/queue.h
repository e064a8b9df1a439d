/*
 * Chooses what to mutate. A matcher table is laid out depth first, so the bytes that follow a covered
 * position and are not covered themselves are patterns that begin as that position's did. An entry of the
 * queue is worth as much as there is of that beside the positions that it was the first to reach, or if it
 * has none, the more the later it joined. It gains by what its mutants pay, and loses with each vain try.
 */
#pragma once

#include "fuzz/state.h"

typedef struct Queue Queue;

/* Follows the state's queue as it grows. */
Queue *queue_new(const TargetState *state);
void queue_free(Queue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)

/* Which entries are drawn from. */
typedef struct {
    guint variant;
    bool are_snippets;
} QueueFilter;

/* `count` positions in the queue, with repeats, as an array of guint. Empty if no entry passes. */
GArray *queue_draw(Queue *queue, QueueFilter filter, GRand *random, guint count);

/* False if the mutant was lately proposed for the same variant. Small snippets have few mutants. */
bool queue_admit(Queue *queue, guint variant, const Program *mutant);
