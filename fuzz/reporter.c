#include "fuzz/reporter.h"

#include "fuzz/backlog.h"
#include "fuzz/recheck.h"
#include "fuzz/wrong_code.h"
#include "generator/mutate/snippet.h"
#include "reports/progress.h"
#include "triage/batch/bundled.h"
#include "triage/investigate.h"
#include "triage/judge/rank.h"
#include "triage/reduce/isolate.h"
#include "triage/versions/contrast.h"
#include "values/compare.h"

enum {
    RECHECK_BATCH = 16,
    MAX_ATTEMPTS = 400,   /* one reduction must not hold a lane for long */
    LARGEST_QUEUED = 300, /* instructions */
    RUNS_PER_BATCH = 16,  /* under --runs, so that a short campaign has turns for everything */
    /* What stands in for the clock under --runs, in microseconds. */
    COST_OF_RUN = 300,
    COST_OF_INSTRUCTION = 100,
    COST_OF_FAILURE = 10000,
    COST_OF_FURTHER_RUN = 4000,
};

/* What a turn with nothing to do is charged, so that it is not taken again at once. */
#define IDLE_TURN_S 0.1

struct Reporter {
    const Instance *instance;
    GHashTable *investigators; /* by compiler */
    Budget *budget;
    Backlog *backlog; /* NULL unless failures may wait */
    Recheck *recheck;
    WrongCodeSearch *wrong_code;
    gint64 runs_left;
    gint64 charged_us; /* the time until then has been charged to somebody */
};

static void on_further_failure(const RunConfig *config, const Program *program, const Outcome *failure,
                               void *reporter)
{
    reporter_failure(reporter, config, program, failure);
}

static void add_investigator(Reporter *reporter, const TargetState *state)
{
    Compiler *compiler = state->fuzz_target->compiler;
    Investigator *investigator = g_hash_table_lookup(reporter->investigators, compiler);
    if (!investigator) {
        investigator = investigator_new(
            compiler, (ReduceOptions){MAX_ATTEMPTS, .reduces_flags = true, .doubts_heap = true});
        if (!state->fuzz_target->contrast) {
            investigator_run_trials(investigator);
        }
        investigator_fold_into(investigator, state->findings);
        g_hash_table_insert(reporter->investigators, compiler, investigator);
    }
    judge_lend_catalogue(investigator_judge(investigator), state->fuzz_target->catalogue);
}

Reporter *reporter_new(const Instance *instance)
{
    Reporter *reporter = g_new0(Reporter, 1);
    *reporter = (Reporter){instance,
                           g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)investigator_free),
                           budget_new(instance),
                           instance->runs < 0 ? backlog_new() : NULL,
                           recheck_new(instance->random, on_further_failure, reporter),
                           wrong_code_new(instance, on_further_failure, reporter),
                           instance->runs < 0 ? G_MAXINT64 : instance->runs,
                           g_get_monotonic_time()};
    for (guint i = 0; i < instance->states->len; i++) {
        add_investigator(reporter, instance->states->pdata[i]);
    }
    return reporter;
}

void reporter_free(Reporter *reporter)
{
    g_hash_table_unref(reporter->investigators);
    budget_free(reporter->budget);
    g_clear_pointer(&reporter->backlog, backlog_free);
    recheck_free(reporter->recheck);
    wrong_code_free(reporter->wrong_code);
    g_free(reporter);
}

Budget *reporter_budget(Reporter *reporter)
{
    return reporter->budget;
}

/* Which blocks LLVM takes depends on the addresses of its objects, and --runs promises to repeat. */
bool reporter_follows(const Reporter *reporter, CoverageSourceId source)
{
    return source != SOURCE_BLOCKS || reporter->backlog;
}

static void report(Reporter *reporter, const RunConfig *config, json_t *event)
{
    json_object_set_new(event, "state", json_integer(config->state->index));
    json_object_set_new(event, "variant", json_integer(config->variant));
    state_apply(config->state, event);
    lane_report(reporter->instance->lane, event);
}

/* Returns the time by the clock. */
static gint64 charge(Reporter *reporter, const RunConfig *config, gint64 estimate_us, const char *deed,
                     Work work)
{
    gint64 elapsed_us = g_get_monotonic_time() - reporter->charged_us;
    reporter->charged_us += elapsed_us;
    progress_trace("spent %s %s %.3f s, %d runs, %d instructions, %d failures", budget_arm_name(config), deed,
                   (double)elapsed_us / G_USEC_PER_SEC, (int)work.runs, (int)work.instructions,
                   (int)work.failures);
    budget_charge(reporter->budget, config,
                  (double)(reporter->backlog ? elapsed_us : estimate_us) / G_USEC_PER_SEC);
    return elapsed_us;
}

static double worth_of(const Case *one)
{
    int score = rank_case(one);
    return BUDGET_CAUSE * (one->kind == KIND_WRONG_CODE && one->verdict == VERDICT_BUG ? 6
                           : rank_is_high(score)                                       ? 3
                           : rank_is_promising(score)                                  ? 1
                           : one->verdict <= VERDICT_GAP                               ? 0.4
                                                                                       : 0.02);
}

/* What fails in an engine's own runs, or to compile, is steered round in all. */
static RunConfig config_to_steer(const RunConfig *config, const Outcome *outcome)
{
    RunConfig steered = *config;
    steered.oracle = oracle_bit(outcome->oracle) ? config->oracle : 0;
    return steered;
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
    for (guint i = 0; config->variant != config->state->visitor && i < investigation.traits->len; i++) {
        json_array_append_new(traits, json_integer(g_array_index(investigation.traits, guint32, i)));
    }
    json_t *event = json_pack("{s:o, s:i, s:o*}", "traits", traits, "oracle",
                              config_to_steer(config, failure->outcome).oracle, "example",
                              investigation.example ? case_to_json(investigation.example) : NULL);
    /* What was only slow is no finding, but is worth steering round. Nor is wrong code that does not repeat.
     */
    const Case *one = investigation.one;
    Compiler *contrast = failure->request.contrast;
    bool is_nothing =
        one && ((one->is_flaky && (one->kind == KIND_HANG || one->kind == KIND_WRONG_CODE)) ||
                (contrast && !investigation.is_repeat && !contrast_confirms(compiler, contrast, one)));
    if (!is_nothing) {
        json_object_set_new(event, investigation.is_repeat ? "repeat" : "case",
                            investigation.is_repeat ? json_string(investigation.id) : case_to_json(one));
    }
    if (one && !is_nothing && !investigation.is_repeat && !state_knows_cause(config->state, one)) {
        progress_trace("cause %s %s %s %s", budget_arm_name(config), verdict_name(one->verdict), one->id,
                       one->title);
        budget_reward(reporter->budget, config, worth_of(one));
    }
    report(reporter, config, event);
}

void reporter_failure(Reporter *reporter, const RunConfig *config, const Program *program,
                      const Outcome *outcome)
{
    RunConfig steered = config_to_steer(config, outcome);
    Steering *steering = state_steering(&steered);
    Request request = state_request(config, 0);
    g_autoptr(Failure) failure = failure_new(&request, program, outcome);
    if (!failure_lone_instruction(failure)) {
        isolate_culprit(failure, steering);
    }
    const Instruction *lone = failure_lone_instruction(failure);
    bool steers = lone && config->variant != config->state->visitor;
    if (steers && reporter->backlog && steering_forbids(steering, lone)) {
        return;
    }
    bool is_own = failure_is_own(failure);
    if (is_own && !reporter->backlog) {
        report_failure(reporter, config, failure);
        return;
    }
    /* Only this lane steers round it for now. If it were stored, a campaign that stops here would never
     * report it. */
    g_autoptr(GArray) traits = steers ? steering_traits_to_blame(failure->program, lone) : NULL;
    for (guint i = 0; traits && i < traits->len; i++) {
        steering_blame(steering, g_array_index(traits, guint32, i));
    }
    if (is_own) {
        backlog_add(reporter->backlog, config, g_steal_pointer(&failure));
    }
}

/* `program` may be NULL. */
static void report_coverage(Reporter *reporter, const RunConfig *config, const Program *program,
                            json_t *features)
{
    g_autofree char *ir = program ? program_annotated_text(program) : NULL;
    bool is_visit = ir && config->variant == config->state->visitor;
    report(reporter, config,
           json_pack("{s:O, s:o*, s:o*}", "features", features, "ir", ir ? json_text(ir) : NULL, "llc_args",
                     is_visit ? target_arguments_json(&config->target) : NULL));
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

        /* Frames, calls and control flow have code of their own, which no one instruction reaches. */
        needs_whole = needs_whole || (!slice && first->function != BUNDLED_NO_FUNCTION);
    }
    return needs_whole;
}

unsigned reporter_success(Reporter *reporter, const RunConfig *config, const Program *program,
                          const GArray *hits, bool is_seed)
{
    g_autoptr(GArray) fresh = g_array_new(FALSE, FALSE, sizeof(CoverageHit));
    g_autoptr(json_t) rest = json_array();
    double gain = 0;
    for (guint i = 0; i < hits->len; i++) {
        CoverageHit hit = g_array_index(hits, CoverageHit, i);
        if (state_has_covered(config->state, hit.feature)) {
            continue;
        }
        if (reporter_follows(reporter, coverage_source_of(hit.feature))) {
            gain += state_is_changed(config->state, hit.feature)       ? BUDGET_CHANGED_BLOCK
                    : coverage_source_of(hit.feature) == SOURCE_BLOCKS ? BUDGET_BLOCK
                                                                       : 1;
            g_array_append_val(fresh, hit);
        } else {
            json_array_append_new(rest, json_integer(hit.feature));
        }
    }
    steering_note_success(state_steering(config), program, fresh->len > 0);
    recheck_offer(reporter->recheck, config, program, fresh->len || is_seed);
    bool is_queued = (report_slices(reporter, config, program, fresh, rest) || is_seed) &&
                     program_instruction_count(program) <= LARGEST_QUEUED;
    if (is_queued || json_array_size(rest)) {
        report_coverage(reporter, config, is_queued ? program : NULL, rest);
    }
    budget_reward(reporter->budget, config, gain);
    return fresh->len;
}

void reporter_count(Reporter *reporter, const RunConfig *config, Work work)
{
    report(reporter, config,
           json_pack("{s:I, s:I, s:I}", "runs", (json_int_t)work.runs, "instructions",
                     (json_int_t)work.instructions, "invalid", (json_int_t)work.invalid));
    /* An aim may leave nothing that can be written, and the campaign must still end. */
    reporter->runs_left -= work.are_seeds ? 0 : MAX(work.runs, config->state->fuzz_target->aim != NULL);
    if (!work.runs) {
        budget_charge(reporter->budget, config, IDLE_TURN_S);
    }
    gint64 cost_us = (work.runs + 1) * (config->oracle ? COST_OF_FURTHER_RUN : COST_OF_RUN);
    charge(reporter, config,
           cost_us + work.instructions * COST_OF_INSTRUCTION + work.failures * COST_OF_FAILURE, "search",
           work);
}

static void catch_up(Reporter *reporter)
{
    for (json_t *event; (event = lane_poll(reporter->instance->lane)); json_decref(event)) {
        state_apply(reporter->instance->states->pdata[json_get_integer(event, "state")], event);
    }
    RunConfig config;
    for (Failure *failure; reporter->backlog && (failure = backlog_take(reporter->backlog, &config));
         failure_free(failure)) {
        report_failure(reporter, &config, failure);
        backlog_charge(reporter->backlog, charge(reporter, &config, 0, kind_name(failure->outcome->kind),
                                                 (Work){.failures = 1}));
    }
}

/* Under --runs, few enough that a short campaign has turns for everything. */
static gint64 batch_limit(const Reporter *reporter)
{
    return reporter->backlog ? G_MAXINT
                             : MIN(reporter->runs_left, MAX(reporter->instance->runs / 100, RUNS_PER_BATCH));
}

static void ask_further_oracle(Reporter *reporter, RunConfig config)
{
    if (1U << (config.oracle - 1) == oracle_bit(ORACLE_VALUES)) {
        reporter_count(reporter, &config,
                       (Work){wrong_code_step(reporter->wrong_code, &config, batch_limit(reporter))});
    } else {
        guint count = recheck_run(reporter->recheck, &config);
        charge(reporter, &config, (gint64)count * COST_OF_FURTHER_RUN, "search", (Work){count});
    }
}

/* At the end of a share, the further oracles are asked about all that waits for them. */
static void finish(Reporter *reporter)
{
    for (guint i = 0; i < reporter->instance->states->len; i++) {
        TargetState *state = reporter->instance->states->pdata[i];
        for (unsigned oracles; (oracles = recheck_waiting(reporter->recheck, state, 1));) {
            ask_further_oracle(reporter, (RunConfig){state, .oracle = 1 + g_bit_nth_lsf(oracles, -1)});
        }
    }
}

gint64 reporter_next(Reporter *reporter, RunConfig *config)
{
    while (reporter->runs_left > 0) {
        catch_up(reporter);
        TargetState *state = budget_choose_target(reporter->budget);
        unsigned open = recheck_waiting(reporter->recheck, state, RECHECK_BATCH) |
                        (state->fuzz_target->oracles & oracle_bit(ORACLE_VALUES));
        *config = budget_choose_config(reporter->budget, state,
                                       budget_choose_oracle(reporter->budget, state, open));
        if (!config->oracle) {
            return batch_limit(reporter);
        }
        ask_further_oracle(reporter, *config);
    }
    finish(reporter);
    return 0;
}
