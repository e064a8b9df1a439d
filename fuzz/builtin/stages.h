/* The ways in which a step's programs are made. */
#pragma once

#include "fuzz/builtin/queue.h"
#include "fuzz/builtin/unreached.h"
#include "fuzz/reporter.h"
#include "fuzz/untried.h"

/* This lane's own state for one variant. */
typedef struct {
    Untried *operations; /* both are NULL until the variant's first step */
    Untried *intrinsics;
    guint next_corner;
    GArray *passed_over;               /* the corners that steering has put off */
    double failure_rates[STAGE_COUNT]; /* lately */
} VariantState;

typedef struct {
    TargetState *state;
    VariantState *variant_states;
    Queue *queue;
    GPtrArray *real; /* functions from front ends; NULL until they are needed */
    GArray *corners; /* this lane's share, shuffled */
    Unreached *unreached;
    Unreached *changed;
    guint next_saved;
} LocalState;

typedef struct {
    const Instance *instance;
    Reporter *reporter;
    LocalState *local;
    RunConfig config;
    Generator generator;
    GPtrArray *programs;
    GPtrArray *forms; /* for untried forms, one for each program */
    GArray *parents;  /* for mutants, likewise: positions in the queue */
    Work work;
} Step;

typedef struct {
    void (*write)(Step *step, guint count);
    guint batch_size;
    bool is_bundled; /* otherwise a function's own convention and result count too */
    bool tries_all;  /* however many of them hang, since nothing else would write them */
} StageRow;

extern const StageRow stages[STAGE_COUNT];

/* A bit for each stage that has something to write. */
unsigned stages_open(const Step *step);
/* For a LocalState. */
GArray *stages_share_corners(const Instance *instance, const TargetState *state);
VariantState *step_variant_state(const Step *step);
/* The forms that the step's stage takes from. */
Untried *step_untried(const Step *step);
