/* In a lane: turns the results of runs into events for the parent. Every engine reports through this. */
#pragma once

#include "codegen/pool.h"
#include "fuzz/arena.h"

typedef struct Harvest Harvest;

/*
 * `arenas` is an array of Arena, the lane's own copy. With `has_backlog`, a failure may
 * wait its turn to be reported, which depends on the clock.
 */
Harvest *harvest_new(Lane *lane, GPtrArray *arenas, bool has_backlog);
void harvest_free(Harvest *harvest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Harvest, harvest_free)

/* Where a program ran. `target` is the variant's, perhaps at another -O level. */
typedef struct {
    Arena *arena;
    guint variant;
    Target target;
} Venue;

/* Reduces, judges and reports a failure, and steers round it from now on. */
void harvest_failure(Harvest *harvest, const Venue *venue, const Program *program, const Outcome *outcome);
/*
 * Records the new features among `hits`, an array of CoverageHit, and returns how many there are. What
 * reached them is queued: a slice of the program where the instruction is known, or else all of it, as also
 * if `always`.
 */
unsigned harvest_success(Harvest *harvest, const Venue *venue, const Program *program, const GArray *hits,
                         bool always);
void harvest_count(Harvest *harvest, const Venue *venue, gint64 runs, gint64 instructions, gint64 invalid);
/* Applies what the other lanes have learnt, and gives the backlog its share of the time: less if `is_busy`.
 */
void harvest_listen(Harvest *harvest, bool is_busy);
