#include "fuzz/campaign.h"

#include "base/process.h"
#include "base/text.h"
#include "db/campaigns.h"
#include "db/cause_id.h"
#include "db/findings.h"
#include "fuzz/builtin/builtin.h"
#include "fuzz/engines/external.h"
#include "fuzz/engines/scratch.h"
#include "fuzz/saved.h"
#include "fuzz/seeds.h"
#include "fuzz/state.h"
#include "reports/progress.h"
#include "triage/judge/rank.h"

#include <stdio.h>

static const Engine engines[] = {
    {"builtin", builtin_work},
    {"afl", external_work_afl, external_check_afl},
    {"libfuzzer", external_work_libfuzzer, external_check_libfuzzer},
};

typedef struct {
    const CampaignPlan *plan;
    char *id;
    GPtrArray *states;
    GArray *findings;      /* for each target, how many this campaign added */
    GHashTable *announced; /* the set of causes */
    guint earlier;         /* campaigns in the database */
    const char *signal;    /* for the status line */
    gint64 start_us;
    double next_sample_s;
    Scratch scratch;
} Campaign;

static void campaign_clear(Campaign *campaign)
{
    scratch_clear(&campaign->scratch);
    g_free(campaign->id);
    g_ptr_array_unref(campaign->states);
    g_array_unref(campaign->findings);
    g_hash_table_unref(campaign->announced);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Campaign, campaign_clear)

const Engine *campaign_find_engine(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
        if (g_str_equal(name, engines[i].name)) {
            return &engines[i];
        }
    }
    return NULL;
}

static double elapsed_s(const Campaign *campaign)
{
    return (double)(g_get_monotonic_time() - campaign->start_us) / G_USEC_PER_SEC;
}

static bool work(Lane *lane, void *context, GError **error)
{
    const Campaign *campaign = context;
    const CampaignPlan *plan = campaign->plan;
    guint32 seeds[] = {(guint32)plan->seed, (guint32)(plan->seed >> 32), plan->shard.index,
                       lane_index(lane),    lane_restarts(lane),         campaign->earlier};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    gint64 share = plan->runs ? (plan->runs + plan->jobs - 1 - lane_index(lane)) / plan->jobs : -1;
    return plan->engine->work(
        &(Instance){plan, lane, campaign->states, random, share, campaign->scratch.path}, error);
}

static bool on_event(const json_t *event, bool *share, void *context, GError **error)
{
    Campaign *campaign = context;
    Store *store = campaign->plan->store;
    TargetState *state = campaign->states->pdata[json_get_integer(event, "state")];
    state_apply(state, event);
    *share = !json_object_get(event, "runs");
    if (!state_store(state, event, store, error)) {
        return false;
    }
    if (campaign->plan->take_case) {
        if (json_object_get(event, "case")) {
            g_array_index(campaign->findings, guint, state->index)++;
            campaign->plan->take_case(state->fuzz_target, case_from_json(json_object_get(event, "case")),
                                      campaign->plan->context);
        }
        return true;
    }
    g_autoptr(Case) example =
        json_object_get(event, "example") ? case_from_json(json_object_get(event, "example")) : NULL;
    if (example && !findings_add_example(store, example, error)) {
        return false;
    }
    const char *repeated = json_get_text(event, "repeat");
    if (!json_object_get(event, "case")) {
        return !repeated || findings_add_count(store, repeated, 1, campaign->id, error);
    }
    g_autoptr(Case) one = case_from_json(json_object_get(event, "case"));
    bool is_new = false;
    if (!findings_add_case(store, one, campaign->id, &is_new, error) ||
        (is_new && !store_commit(store, error))) {
        return false;
    }
    g_array_index(campaign->findings, guint, state->index) += is_new;
    if (is_new && one->verdict == VERDICT_BUG && rank_is_high(rank_case(one)) &&
        g_hash_table_add(campaign->announced, cause_id(one))) {
        progress_announce("bug %s %s", one->id, one->title);
    }
    return true;
}

static void add_count(json_t *totals, json_t *row, const char *key, gint64 count)
{
    json_object_set_new(row, key, json_integer(count));
    json_object_set_new(totals, key, json_integer(json_get_integer(totals, key) + count));
}

static json_t *summarize(const Campaign *campaign)
{
    json_t *targets = json_array();
    json_t *summary = json_pack("{s:s, s:I, s:f}", "campaign", campaign->id, "seed",
                                (json_int_t)campaign->plan->seed, "seconds", elapsed_s(campaign));
    for (guint i = 0; i < campaign->states->len; i++) {
        const TargetState *state = campaign->states->pdata[i];
        json_t *row = json_pack("{s:s}", "target", state->fuzz_target->target.name);
        add_count(summary, row, "runs", state->runs);
        add_count(summary, row, "instructions", state->instructions);
        for (CoverageSourceId source = 0; source < SOURCE_COUNT; source++) {
            add_count(summary, row, coverage_source_unit(source), state->counts[source]);
        }
        add_count(summary, row, "findings", g_array_index(campaign->findings, guint, i));
        json_object_update_new(row, json_pack("{s:I, s:i}", "invalid", (json_int_t)state->invalid, "queue",
                                              (int)state->queue->len));
        json_array_append_new(targets, row);
    }
    json_object_update_new(summary,
                           json_pack("{s:s, s:o}", "feedback", campaign->signal, "targets", targets));
    return summary;
}

/* Samples grow further apart, so that a night's campaign leaves a few hundred. */
static bool save_progress(Campaign *campaign, const json_t *summary, GError **error)
{
    double seconds = elapsed_s(campaign);
    campaign->next_sample_s = seconds + 1 + seconds / 50;
    const json_t *targets = json_object_get(summary, "targets");
    for (size_t i = 0; !campaign->plan->take_case && i < json_array_size(targets); i++) {
        json_t *row = json_copy(json_array_get(targets, i));
        json_object_update_new(row,
                               json_pack("{s:s, s:i}", "campaign", campaign->id, "seconds", (int)seconds));
        if (!campaigns_add_progress(campaign->plan->store, row, error)) {
            return false;
        }
    }
    return campaigns_update(campaign->plan->store, campaign->id, seconds, json_get_integer(summary, "runs"),
                            error);
}

static bool on_tick(bool *stop, void *context, GError **error)
{
    Campaign *campaign = context;
    g_autoptr(json_t) summary = summarize(campaign);
    double seconds = elapsed_s(campaign);
    gint64 runs = json_get_integer(summary, "runs");
    g_autofree char *blocks = campaign->plan->has_blocks
                                  ? g_strdup_printf("%d blocks, ", (int)json_get_integer(summary, "blocks"))
                                  : g_strdup("");
    progress_update("%d:%02d:%02d  %" G_GINT64_FORMAT " runs (%.0f/s)  %s%d positions, %d opcodes (feedback: "
                    "%s)  %d new findings  %" G_GINT64_FORMAT " instructions",
                    (int)seconds / 3600, (int)seconds / 60 % 60, (int)seconds % 60, runs,
                    (double)runs / MAX(seconds, 1), blocks, (int)json_get_integer(summary, "positions"),
                    (int)json_get_integer(summary, "opcodes"), campaign->signal,
                    (int)json_get_integer(summary, "findings"),
                    (gint64)json_get_integer(summary, "instructions"));
    *stop = campaign->plan->seconds > 0 && seconds >= campaign->plan->seconds;
    return (seconds < campaign->next_sample_s || save_progress(campaign, summary, error)) &&
           store_commit(campaign->plan->store, error);
}

/* Says what the target will be fuzzed with, and which sources of feedback it has to do without. */
static void announce(const CampaignPlan *plan, const TargetState *state)
{
    const FuzzTarget *fuzz_target = state->fuzz_target;
    g_autofree char *flags = target_command_line(&fuzz_target->target);
    fprintf(stderr, "%s: LLVM %s, %s", fuzz_target->target.name, compiler_version(fuzz_target->compiler),
            flags);
    if (state->visitor > 1) {
        fprintf(stderr, " and %u variants", state->visitor - 1);
    }
    if (fuzz_target->aimed) {
        fprintf(stderr, "; aimed at %u forms", fuzz_target->aimed->len);
    }
    if (state->saved->len) {
        fprintf(stderr, "; starting from %u saved inputs", state->saved->len);
    }
    if (state->queue->len) {
        fprintf(stderr, "; resuming with %u inputs", state->queue->len);
    }
    for (CoverageSourceId source = 0; source < SOURCE_COUNT; source++) {
        const char *problem = compiler_coverage_problem(fuzz_target->compiler, &fuzz_target->target, source);
        if (problem && (source != SOURCE_BLOCKS || plan->has_blocks)) {
            fprintf(stderr, "; no %s: %s", coverage_source_unit(source), problem);
        }
    }
    fputc('\n', stderr);
}

static bool prepare_states(Campaign *campaign, GError **error)
{
    const CampaignPlan *plan = campaign->plan;
    g_autoptr(GHashTable) findings = state_load_findings(plan->store, error);
    if (!findings) {
        return false;
    }
    g_autoptr(GHashTable) fixes = text_table_new(g_free);
    campaign->signal = plan->lacks_feedback ? "off" : "opcodes";
    for (guint i = 0; i < plan->fuzz_targets->len; i++) {
        const FuzzTarget *fuzz_target = FUZZ_TARGET(plan->fuzz_targets, i);
        TargetState *state =
            state_new(i, fuzz_target, fuzz_target->seeks_fixes ? fixes : findings, plan->is_fixed);
        g_ptr_array_add(campaign->states, state);
        if (!state_resume(state, plan->store, error)) {
            return false;
        }
    }
    if (!saved_load(plan->saved, plan->corpus_paths, campaign->states, error)) {
        return false;
    }
    for (guint i = 0; i < plan->fuzz_targets->len; i++) {
        const FuzzTarget *fuzz_target = FUZZ_TARGET(plan->fuzz_targets, i);
        /* Before any lane starts, so that all of them share the breakpoints. */
        if (plan->has_blocks) {
            compiler_measure_blocks(fuzz_target->compiler, &fuzz_target->target);
        }
        if (!fuzz_target->seeks_fixes) {
            announce(plan, campaign->states->pdata[i]);
        }
        bool has_matcher =
            !compiler_coverage_problem(fuzz_target->compiler, &fuzz_target->target, SOURCE_MATCHER);
        campaign->signal = has_matcher && !plan->lacks_feedback ? "matcher" : campaign->signal;
    }
    g_array_set_size(campaign->findings, plan->fuzz_targets->len);
    return !plan->seed_paths || seeds_load(plan->seed_paths, campaign->states, error);
}

json_t *campaign_run(const CampaignPlan *plan, GError **error)
{
    g_auto(Campaign) campaign = {plan, NULL, g_ptr_array_new_with_free_func((GDestroyNotify)state_free),
                                 g_array_new(FALSE, TRUE, sizeof(guint)), text_table_new(NULL)};
    if (plan->engine->check_program &&
        (!plan->engine->check_program(error) || !scratch_open(&campaign.scratch, error))) {
        return NULL;
    }
    g_autoptr(json_t) earlier = campaigns_load(plan->store, error);
    if (!earlier || !prepare_states(&campaign, error)) {
        return NULL;
    }
    campaign.earlier = json_array_size(earlier);
    campaign.id = campaigns_begin(
        plan->store, "fuzz", compiler_version(FUZZ_TARGET(plan->fuzz_targets, 0)->compiler),
        fuzz_targets_names(plan->fuzz_targets), plan->seed, plan->shard.index, plan->shard.count, error);
    campaign.start_us = g_get_monotonic_time();
    process_catch_interrupts();
    bool ok = campaign.id && pool_run(&(PoolPlan){plan->jobs, &campaign, work, on_event, on_tick}, error);
    progress_finish();
    g_autoptr(json_t) summary = ok ? summarize(&campaign) : NULL;
    return ok && save_progress(&campaign, summary, error) && store_commit(plan->store, error)
               ? g_steal_pointer(&summary)
               : NULL;
}
