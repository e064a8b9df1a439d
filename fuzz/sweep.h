/* Tries every operation on every type that fits it: the support matrix. */
#pragma once

#include "db/store.h"
#include "fuzz/fuzz_target.h"

typedef struct {
    GArray *fuzz_targets;
    Store *store;
    unsigned jobs;
    Shard shard;
    const char *operations; /* globs with commas between, or NULL for all */
    bool finds_oldest;      /* for target intrinsics, also the oldest CPU that has them */
    bool is_matrix_only;    /* failures are not reduced, judged or stored as findings */
} SweepPlan;

/* Returns the rows, with the fields of reports/fields.h and those that docs/reference.md lists. */
json_t *sweep_run(const SweepPlan *plan, GError **error);
/* The intrinsics that match but have no valid call, as an array of {target, operation, reason}. */
json_t *sweep_skipped(const SweepPlan *plan);
bool sweep_selects(const SweepPlan *plan, const char *operation);
/* Fails unless each glob matches an operation of one of the targets, whose catalogues must be loaded. */
bool sweep_check_operations(const SweepPlan *plan, GError **error);
