/*
 * What a campaign knows of one site: its variants, their steering, the coverage and the queue. The parent and
 * every lane have a copy, and keep them in step by applying the same events.
 */
#pragma once

#include "db/store.h"
#include "fuzz/site.h"
#include "generator/steering.h"

/* The site's target with one choice of CPU, features and selector. The first is the target as it was given.
 */
typedef struct {
    Target target;
    unsigned weight;
    Steering *steering;
} Variant;

typedef struct {
    guint variant;
    char *ir;           /* annotated */
    guint32 *positions; /* in the matcher table, that it was the first to reach; not kept between campaigns */
    guint position_count;
} QueueEntry;

typedef struct {
    guint index;
    const Site *site;
    GArray *variants;
    bool varies_level;
    GArray *queue;
    GPtrArray *seeds;   /* the user's modules, as text */
    GHashTable *causes; /* from identity_cause() to a finding; all arenas share one */
    guint32 *covered;   /* a bit for each coverage feature */
    unsigned positions; /* how many are set, of each kind */
    unsigned opcodes;
    gint64 runs;
    gint64 instructions; /* in the runs that compiled */
    gint64 invalid;      /* runs that did not verify */
} Arena;

#define ARENA_VARIANT(arena, i) (&g_array_index((arena)->variants, Variant, i))
#define ARENA_ENTRY(arena, i) (&g_array_index((arena)->queue, QueueEntry, i))

/* Unless `is_fixed`, whatever the user has not chosen is varied. */
Arena *arena_new(guint index, const Site *site, GHashTable *causes, bool is_fixed);
void arena_free(Arena *arena);

/* Takes up what earlier campaigns left in the database. */
bool arena_resume(Arena *arena, Store *store, GError **error);
/* The causes of the findings that the database holds. NULL on an error. */
GHashTable *arena_load_causes(Store *store, GError **error);
bool arena_has_covered(const Arena *arena, guint32 feature);
/* The distance to the next covered position, or about `limit` if there is none so near. */
unsigned arena_gap_after(const Arena *arena, guint32 position, unsigned limit);

/*
 * An event is {arena, variant} with any of: `traits` to blame; `features` newly covered; `ir` for the queue;
 * a new `case`; and `runs`, `instructions` and `invalid` to add.
 */
void arena_apply(Arena *arena, const json_t *event);
bool arena_store(const Arena *arena, const json_t *event, Store *store, GError **error);
