#include "fuzz/reporter.h"

#include "fuzz/backlog.h"
#include "fuzz/recheck.h"
#include "generator/mutate/snippet.h"
#include "triage/batch/bundled.h"
#include "triage/investigate.h"
#include "triage/reduce/isolate.h"

enum {
    YOUTH_S = 60,
    /* The backlog's part of the time, at most. */
    YOUNG_BACKLOG_PERCENT = 10,
    BUSY_BACKLOG_PERCENT = 30,
    BACKLOG_PERCENT = 50,
    RECHECK_PERCENT = 25, /* the further oracles' part */
    RECHECK_BATCH = 16,
    MAX_ATTEMPTS = 400, /* one reduction must not hold a lane for long */
};

struct Reporter {
    Lane *lane;
    GPtrArray *states;
    GHashTable *investigators; /* by compiler */
    Backlog *backlog;          /* NULL unless failures may wait */
    gint64 born_us;
    gint64 listened_us; /* when the backlog last had its turn */
    gint64 credit_us;   /* that it may use; negative if it has overrun */
    Recheck *recheck;
    gint64 recheck_us; /* that it has used */
};

static void on_recheck_failure(const RunConfig *config, const Program *program, const Outcome *failure,
                               void *reporter)
{
    reporter_failure(reporter, config, program, failure);
}

Reporter *reporter_new(Lane *lane, GPtrArray *states, bool has_backlog)
{
    Reporter *reporter = g_new0(Reporter, 1);
    *reporter = (Reporter){lane,
                           states,
                           g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)investigator_free),
                           has_backlog ? backlog_new() : NULL,
                           g_get_monotonic_time(),
                           g_get_monotonic_time()};
    reporter->recheck = recheck_new(on_recheck_failure, reporter);
    for (guint i = 0; i < states->len; i++) {
        const FuzzTarget *fuzz_target = ((TargetState *)states->pdata[i])->fuzz_target;
        if (!g_hash_table_contains(reporter->investigators, fuzz_target->compiler)) {
            ReduceOptions options = {MAX_ATTEMPTS, .reduces_flags = true, .doubts_heap = true};
            Investigator *investigator = investigator_new(fuzz_target->compiler, options);
            investigator_run_trials(investigator);
            g_hash_table_insert(reporter->investigators, fuzz_target->compiler, investigator);
        }
        investigator_fold_into(g_hash_table_lookup(reporter->investigators, fuzz_target->compiler),
                               ((TargetState *)states->pdata[i])->findings);
        judge_lend_catalogue(
            investigator_judge(g_hash_table_lookup(reporter->investigators, fuzz_target->compiler)),
            fuzz_target->catalogue);
    }
    return reporter;
}

void reporter_free(Reporter *reporter)
{
    g_hash_table_unref(reporter->investigators);
    g_clear_pointer(&reporter->backlog, backlog_free);
    recheck_free(reporter->recheck);
    g_free(reporter);
}

static void report(Reporter *reporter, const RunConfig *config, json_t *event)
{
    json_object_set_new(event, "state", json_integer(config->state->index));
    json_object_set_new(event, "variant", json_integer(config->variant));
    state_apply(config->state, event);
    lane_report(reporter->lane, event);
}

static void report_failure(Reporter *reporter, const RunConfig *config, const Failure *failure)
{
    Compiler *compiler = config->state->fuzz_target->compiler;
    Investigation investigation = investigate(g_hash_table_lookup(reporter->investigators, compiler),
                                              &failure->request, failure->program, failure->outcome);
    if (!compiler_is_sound(compiler, NULL)) {
        return;
    }
    json_t *traits = json_array();
    for (guint i = 0; i < investigation.traits->len; i++) {
        json_array_append_new(traits, json_integer(g_array_index(investigation.traits, guint32, i)));
    }
    json_t *event = json_pack("{s:o, s:o*}", "traits", traits, "example",
                              investigation.example ? case_to_json(investigation.example) : NULL);
    /* What was only slow is no finding, but is worth steering round. */
    bool was_slow = investigation.one && investigation.one->kind == KIND_HANG && investigation.one->is_flaky;
    if (!was_slow) {
        json_object_set_new(event, investigation.is_repeat ? "repeat" : "case",
                            investigation.is_repeat ? json_string(investigation.id)
                                                    : case_to_json(investigation.one));
    }
    report(reporter, config, event);
}

void reporter_failure(Reporter *reporter, const RunConfig *config, const Program *program,
                      const Outcome *outcome)
{
    Steering *steering = STATE_VARIANT(config->state, config->variant)->steering;
    Request request = state_request(config, 0);
    g_autoptr(Failure) failure = failure_new(&request, program, outcome);
    if (!failure_lone_instruction(failure)) {
        isolate_culprit(failure, steering);
    }
    const Instruction *lone = failure_lone_instruction(failure);
    if (!reporter->backlog) {
        report_failure(reporter, config, failure);
        return;
    }
    if (!lone) {
        backlog_add(reporter->backlog, config, g_steal_pointer(&failure));
        return;
    }
    /* Only this lane steers round it for now. If it were stored, a campaign that stops here would never
     * report it. */
    if (!steering_forbids(steering, lone)) {
        g_autoptr(GArray) traits = steering_traits_to_blame(failure->program, lone);
        for (guint i = 0; i < traits->len; i++) {
            steering_blame(steering, g_array_index(traits, guint32, i));
        }
        backlog_add(reporter->backlog, config, g_steal_pointer(&failure));
    }
}

static void work_off_backlog(Reporter *reporter, bool is_busy)
{
    gint64 start_us = g_get_monotonic_time();
    bool is_young = start_us - reporter->born_us < (gint64)YOUTH_S * G_USEC_PER_SEC;
    int percent = !is_busy ? BACKLOG_PERCENT : is_young ? YOUNG_BACKLOG_PERCENT : BUSY_BACKLOG_PERCENT;
    gint64 end_us =
        start_us + reporter->credit_us + (start_us - reporter->listened_us) * percent / (100 - percent);
    while ((reporter->listened_us = g_get_monotonic_time()) < end_us) {
        RunConfig config;
        g_autoptr(Failure) failure = backlog_take(reporter->backlog, is_busy && is_young, &config);
        if (!failure) {
            break;
        }
        report_failure(reporter, &config, failure);
        backlog_charge(reporter->backlog, g_get_monotonic_time() - reporter->listened_us);
    }
    /* Time that was not needed is not saved up. */
    reporter->credit_us = MIN(end_us - reporter->listened_us, 0);
}

/* `program` may be NULL. */
static void report_coverage(Reporter *reporter, const RunConfig *config, const Program *program,
                            json_t *features)
{
    g_autofree char *ir = program ? program_annotated_text(program) : NULL;
    report(reporter, config, json_pack("{s:O, s:o*}", "features", features, "ir", ir ? json_text(ir) : NULL));
}

static int compare_origins(const void *a, const void *b)
{
    const CoverageHit *first = a;
    const CoverageHit *second = b;
    return first->function != second->function ? (first->function > second->function ? 1 : -1)
                                               : (first->line > second->line) - (first->line < second->line);
}

/* Queues a slice for each instruction that a hit names. Returns whether the whole program is wanted too. */
static bool report_slices(Reporter *reporter, const RunConfig *config, const Program *program, GArray *fresh,
                          json_t *rest)
{
    bool has_slice = false;
    bool has_owner = false;
    bool needs_whole = false;
    g_array_sort(fresh, compare_origins);
    for (guint i = 0; i < fresh->len;) {
        const CoverageHit *first = &g_array_index(fresh, CoverageHit, i);
        g_autoptr(json_t) features = json_array();
        for (; i < fresh->len && compare_origins(first, &g_array_index(fresh, CoverageHit, i)) == 0; i++) {
            json_array_append_new(features, json_integer(g_array_index(fresh, CoverageHit, i).feature));
        }
        bool is_placed = first->line && first->function < program->functions->len;
        g_autoptr(Program) slice = is_placed ? snippet_slice(program, first->function, first->line - 1,
                                                             target_backend(&config->target))
                                             : NULL;
        if (slice) {
            report_coverage(reporter, config, slice, features);
        } else {
            json_array_extend(rest, features);
        }
        has_slice = has_slice || slice;
        has_owner = has_owner || first->function != BUNDLED_NO_FUNCTION;
        needs_whole = needs_whole || (is_placed && !slice);
    }
    return needs_whole || (has_owner && !has_slice);
}

unsigned reporter_success(Reporter *reporter, const RunConfig *config, const Program *program,
                          const GArray *hits, bool always)
{
    g_autoptr(GArray) fresh = g_array_new(FALSE, FALSE, sizeof(CoverageHit));
    for (guint i = 0; i < hits->len; i++) {
        if (!state_has_covered(config->state, g_array_index(hits, CoverageHit, i).feature)) {
            g_array_append_val(fresh, g_array_index(hits, CoverageHit, i));
        }
    }
    steering_note_success(STATE_VARIANT(config->state, config->variant)->steering, program, fresh->len > 0);
    recheck_offer(reporter->recheck, config, program, fresh->len || always);
    if (fresh->len || always) {
        g_autoptr(json_t) rest = json_array();
        bool is_queued = report_slices(reporter, config, program, fresh, rest) || always;
        if (is_queued || json_array_size(rest)) {
            report_coverage(reporter, config, is_queued ? program : NULL, rest);
        }
    }
    return fresh->len;
}

void reporter_count(Reporter *reporter, const RunConfig *config, gint64 runs, gint64 instructions,
                    gint64 invalid)
{
    report(reporter, config,
           json_pack("{s:I, s:I, s:I}", "runs", (json_int_t)runs, "instructions", (json_int_t)instructions,
                     "invalid", (json_int_t)invalid));
}

void reporter_finish(Reporter *reporter)
{
    while (recheck_run(reporter->recheck, 1)) {
    }
}

void reporter_listen(Reporter *reporter, bool is_busy)
{
    gint64 start_us = g_get_monotonic_time();
    if (!reporter->backlog || reporter->recheck_us * 100 < (start_us - reporter->born_us) * RECHECK_PERCENT) {
        recheck_run(reporter->recheck, RECHECK_BATCH);
        reporter->recheck_us += g_get_monotonic_time() - start_us;
    }
    if (reporter->backlog) {
        work_off_backlog(reporter, is_busy);
    }
    for (json_t *event; (event = lane_poll(reporter->lane)); json_decref(event)) {
        state_apply(reporter->states->pdata[json_get_integer(event, "state")], event);
    }
}
