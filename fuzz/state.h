/*
 * What a campaign knows of one fuzz target: its variants, their steering, the coverage and the queue. The
 * parent and every lane have a copy, and keep them in step by applying the same events.
 */
#pragma once

#include "db/store.h"
#include "fuzz/fuzz_target.h"
#include "generator/steering.h"

/* The target with one choice of CPU, features and selector. The first is the target as it was
 * given.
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
    const FuzzTarget *fuzz_target;
    GArray *variants;
    bool varies_level;
    GArray *queue;
    GPtrArray *seeds;              /* the user's modules, as text */
    GHashTable *findings;          /* from identity_fold_key() to a finding; all states share one */
    guint32 *covered;              /* a bit for each coverage feature */
    unsigned counts[SOURCE_COUNT]; /* how many of those are set */
    gint64 runs;
    gint64 instructions; /* in the runs that compiled */
    gint64 invalid;      /* runs that did not verify */
} TargetState;

/* Where a program ran. `target` is the variant's, perhaps at another -O level. */
typedef struct {
    TargetState *state;
    guint variant;
    Target target;
} RunConfig;

#define STATE_VARIANT(state, i) (&g_array_index((state)->variants, Variant, i))
#define STATE_ENTRY(state, i) (&g_array_index((state)->queue, QueueEntry, i))

/* Unless `is_fixed`, whatever the user has not chosen is varied. */
TargetState *state_new(guint index, const FuzzTarget *fuzz_target, GHashTable *findings, bool is_fixed);
void state_free(TargetState *state);

/* Takes up what earlier campaigns left in the database. */
bool state_resume(TargetState *state, Store *store, GError **error);
/* The findings that the database holds, by identity_fold_key(). NULL on an error. */
GHashTable *state_load_findings(Store *store, GError **error);

Request state_request(const RunConfig *config, CompileFlags flags);
unsigned state_feature_count(const TargetState *state);
bool state_has_covered(const TargetState *state, guint32 feature);
/* The distance to the next covered position, or about `limit` if there is none so near. */
unsigned state_gap_after(const TargetState *state, guint32 position, unsigned limit);

/*
 * An event is {state, variant} with any of: `traits` to blame; `features` newly covered; `ir` for the queue;
 * a new `case`; and `runs`, `instructions` and `invalid` to add.
 */
void state_apply(TargetState *state, const json_t *event);
bool state_store(const TargetState *state, const json_t *event, Store *store, GError **error);
