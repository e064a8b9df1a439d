/*
 * Where a lane's time goes: to a target, an oracle there, and for that a variant and a stage. Each choice has
 * a schedule, and all are paid in new causes and new coverage.
 */
#pragma once

#include "fuzz/engine.h"
#include "fuzz/state.h"

/* Gains count features of coverage. A new cause that is a bug of ordinary rank is worth so many. */
#define BUDGET_CAUSE 500
#define BUDGET_BLOCK 0.2        /* there are ten times as many as positions */
#define BUDGET_CHANGED_BLOCK 50 /* one that the other of two builds lacks */

typedef struct Budget Budget;

Budget *budget_new(const Instance *instance);
void budget_free(Budget *budget);

TargetState *budget_choose_target(Budget *budget);
/* These have a bit for each choice that has something to do. The first returns a RunConfig's `oracle`. */
guint budget_choose_oracle(Budget *budget, const TargetState *state, unsigned open_oracles);
Stage budget_choose_stage(Budget *budget, const TargetState *state, unsigned open_stages);
/* With a variant, and now and then at -O0. */
RunConfig budget_choose_config(Budget *budget, TargetState *state, guint oracle);

/* Of the stage, or of the further oracle. */
const char *budget_arm_name(const RunConfig *config);
void budget_charge(Budget *budget, const RunConfig *config, double seconds);
void budget_reward(Budget *budget, const RunConfig *config, double gain);
/* Whether the target has had clearly more than its share. */
bool budget_is_ahead(const Budget *budget, const TargetState *state);
/* Whether the stage has lately added to the target's coverage at a young campaign's rate. */
bool budget_is_winning(const Budget *budget, const RunConfig *config);
