/* Runs a campaign: starts an engine in each lane, and stores what the lanes report. */
#pragma once

#include "fuzz/engine.h"

/* NULL if there is none of that name. */
const Engine *campaign_find_engine(const char *name);

/* Returns {campaign, seed, seconds, runs, instructions, targets: [{name, runs, positions, ...}]}. */
json_t *campaign_run(const CampaignPlan *plan, GError **error);
