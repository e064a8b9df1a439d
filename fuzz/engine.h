/* What a campaign was asked for, and the interface of an engine that runs it. */
#pragma once

#include "base/pool.h"
#include "db/finding.h"
#include "db/store.h"
#include "fuzz/fuzz_target.h"

typedef struct CampaignPlan CampaignPlan;

/* What an engine has in its lane. */
typedef struct {
    const CampaignPlan *plan;
    Lane *lane;
    GPtrArray *states;
    GRand *random;      /* differs for each shard, lane and resumption */
    gint64 runs;        /* this lane's share of --runs, or -1. Without a share the parent ends the lane. */
    const char *folder; /* temporary, for an engine that is a program of its own */
} Instance;

typedef struct {
    const char *name;
    bool (*work)(const Instance *instance, GError **error);
    bool (*check_program)(GError **error); /* if it is a program of its own: whether that is installed */
} Engine;

struct CampaignPlan {
    const Engine *engine;
    GArray *fuzz_targets;
    Store *store;
    unsigned jobs;
    gint64 seed;
    Shard shard;
    double seconds;          /* 0 for no limit */
    gint64 runs;             /* likewise */
    char *const *seed_paths; /* may be NULL */
    bool is_fixed;
    bool lacks_feedback;
    bool has_blocks;
    bool lacks_target_intrinsics;
    /* For a comparison of two builds: */
    Store *saved;                                                               /* may be NULL */
    char *const *corpus_paths;                                                  /* likewise */
    void (*take_case)(const FuzzTarget *fuzz_target, Case *one, void *context); /* in place of the store */
    void *context;
};

/* Whether the item at that position of a list is this lane's, among all the lanes of all shards. */
static inline bool instance_has_share(const Instance *instance, guint position)
{
    Shard shard = instance->plan->shard;
    return position % shard.count == shard.index &&
           position / shard.count % instance->plan->jobs == lane_index(instance->lane);
}
