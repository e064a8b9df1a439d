/*
 * What a campaign knows of one fuzz target: its variants, their steering, the coverage and the queue. The
 * parent and every lane have a copy, and keep them in step by applying the same events.
 */
#pragma once

#include "db/store.h"
#include "fuzz/fuzz_target.h"
#include "generator/generator.h"
#include "triage/oracle/oracle.h"

/* The target with one choice of CPU, features and selector. The first is the target as it was
 * given.
 */
typedef struct {
    Target target;
    unsigned weight;
    Steering *steerings[1 + ORACLE_COUNT]; /* by a RunConfig's `oracle` */
} Variant;

typedef struct {
    guint variant;
    char *ir;           /* annotated */
    guint32 *positions; /* in the matcher table, that it was the first to reach; not kept between campaigns */
    guint position_count;
    float new_gain;      /* what this lane's mutants of it have paid, until the engine takes note */
    guint changed_count; /* of the blocks that it was the first to reach, those that the other build lacks */
} QueueEntry;

/* An input from before the campaign, with flags of its own. */
typedef struct {
    Target target;
    char *ir;
    bool is_case; /* it has failed once, and is asked about alone, with the following; else it is a queue's */
    unsigned oracles;
    json_t *witness;
} Saved;

typedef struct {
    guint index;
    const FuzzTarget *fuzz_target;
    GArray *variants;
    guint visitor; /* the last variant, which has no turns: it stands for all flags that no other has */
    bool varies_level;
    bool varies_cpu;
    GArray *saved;
    GArray *queue;
    GPtrArray *seeds;     /* the user's modules, as text */
    GHashTable *findings; /* from a cause, or identity_fold_key(), to a finding; all states share one */
    guint32 *covered;     /* a bit for each coverage feature */
    unsigned counts[SOURCE_COUNT]; /* how many of those are set */
    gint64 runs;
    gint64 instructions; /* in the runs that compiled */
    gint64 invalid;      /* runs that did not verify */
} TargetState;

/* The ways in which programs are made. */
typedef enum {
    STAGE_OPERATIONS, /* each generic operation alone */
    STAGE_FUNCTIONS,  /* with control flow, calls and globals */
    STAGE_DENSE,      /* a few operations, many times over on each other's results */
    STAGE_GRID,       /* each plain instruction on each shape of type, with each extreme constant */
    STAGE_CORNERS,    /* the same by chance, and two or three together */
    STAGE_SNIPPETS,   /* a few operations on any types */
    STAGE_INTRINSICS, /* each of the target's own alone */
    STAGE_GLOBALS,    /* variables and aliases */
    STAGE_HAVOC,      /* mutants of the queue's snippets */
    STAGE_MUTATE,     /* mutants of its other programs */
    STAGE_REAL,       /* functions from front ends, and their mutants */
    STAGE_PATTERNS,   /* what the selector's unreached patterns ask for */
    STAGE_CHANGES,    /* the same for those that only one of two builds has */
    STAGE_SAVED,
    STAGE_COUNT,
} Stage;

/* Where a program ran, and who is to pay for it and be paid. */
typedef struct {
    TargetState *state;
    guint variant;
    Target target; /* the variant's, perhaps at another -O level */
    guint oracle;  /* 0 for `compile`, or 1 + the number of its bit in a Request */
    Stage stage;   /* for `compile` */
    guint parent;  /* of a mutant, 1 + its position in the queue; else 0 */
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
/* Gives the config that target, and the variant that has it. */
void state_visit(RunConfig *config, const Target *target);
/* Without target intrinsics, and unguided. */
Generator state_generator(const RunConfig *config, GRand *random);
Steering *state_steering(const RunConfig *config);
bool state_knows_cause(const TargetState *state, const Case *one);

bool state_has_covered(const TargetState *state, guint32 feature);
/* Whether it is a block that the other of two builds lacks. */
bool state_is_changed(const TargetState *state, guint32 feature);
/* The distance to the next covered position, or about `limit` if there is none so near. */
unsigned state_gap_after(const TargetState *state, guint32 position, unsigned limit);

/*
 * An event is {state, variant} with any of: `traits` to blame, for an `oracle`; `features` newly covered;
 * `ir` for the queue, and for the visitor its `llc_args`; a new `case`; and `runs`, `instructions` and
 * `invalid` to add.
 */
void state_apply(TargetState *state, const json_t *event);
bool state_store(const TargetState *state, const json_t *event, Store *store, GError **error);
