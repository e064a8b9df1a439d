#include "fuzz/harvest.h"

#include "fuzz/backlog.h"
#include "generator/snippet.h"
#include "triage/bulk.h"
#include "triage/investigate.h"
#include "triage/isolate.h"

enum {
    YOUTH_S = 60,
    /* The backlog's part of the time, at most. */
    YOUNG_BACKLOG_PERCENT = 10,
    BUSY_BACKLOG_PERCENT = 30,
    BACKLOG_PERCENT = 50,
    MAX_ATTEMPTS = 400, /* one reduction must not hold a lane for long */
};

struct Harvest {
    Lane *lane;
    GPtrArray *arenas;
    GHashTable *investigators; /* by compiler */
    Backlog *backlog;          /* NULL unless failures may wait */
    gint64 born_us;
    gint64 listened_us; /* when the backlog last had its turn */
    gint64 credit_us;   /* that it may use; negative if it has overrun */
};

Harvest *harvest_new(Lane *lane, GPtrArray *arenas, bool has_backlog)
{
    Harvest *harvest = g_new0(Harvest, 1);
    *harvest = (Harvest){lane,
                         arenas,
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)investigator_free),
                         has_backlog ? backlog_new() : NULL,
                         g_get_monotonic_time(),
                         g_get_monotonic_time()};
    for (guint i = 0; i < arenas->len; i++) {
        const Site *site = ((Arena *)arenas->pdata[i])->site;
        if (!g_hash_table_contains(harvest->investigators, site->compiler)) {
            ReduceOptions options = {MAX_ATTEMPTS, .reduces_flags = true, .doubts_heap = true,
                                     .confirm_timeout_ms = compiler_become_impatient(site->compiler)};
            g_hash_table_insert(harvest->investigators, site->compiler,
                                investigator_new(site->compiler, options));
        }
        investigator_fold_causes(g_hash_table_lookup(harvest->investigators, site->compiler),
                                 ((Arena *)arenas->pdata[i])->causes);
        judge_lend_catalogue(investigator_judge(g_hash_table_lookup(harvest->investigators, site->compiler)),
                             site->catalogue);
    }
    return harvest;
}

void harvest_free(Harvest *harvest)
{
    g_hash_table_unref(harvest->investigators);
    g_clear_pointer(&harvest->backlog, backlog_free);
    g_free(harvest);
}

static void report(Harvest *harvest, const Venue *venue, json_t *event)
{
    json_object_set_new(event, "arena", json_integer(venue->arena->index));
    json_object_set_new(event, "variant", json_integer(venue->variant));
    arena_apply(venue->arena, event);
    lane_report(harvest->lane, event);
}

static void report_failure(Harvest *harvest, const Venue *venue, const Program *program,
                           const Outcome *outcome)
{
    Compiler *compiler = venue->arena->site->compiler;
    Inquiry inquiry =
        investigate(g_hash_table_lookup(harvest->investigators, compiler), &venue->target, program, outcome);
    if (!compiler_is_sound(compiler, NULL)) {
        return;
    }
    json_t *traits = json_array();
    for (guint i = 0; i < inquiry.traits->len; i++) {
        json_array_append_new(traits, json_integer(g_array_index(inquiry.traits, guint32, i)));
    }
    json_t *event = json_pack("{s:o}", "traits", traits);
    /* What was only slow is no finding, but is worth steering round. */
    bool was_slow = inquiry.one && inquiry.one->kind == KIND_HANG && inquiry.one->is_flaky;
    if (!was_slow) {
        json_object_set_new(event, inquiry.is_repeat ? "repeat" : "case",
                            inquiry.is_repeat ? json_string(inquiry.id) : case_to_json(inquiry.one));
    }
    report(harvest, venue, event);
}

void harvest_failure(Harvest *harvest, const Venue *venue, const Program *program, const Outcome *outcome)
{
    Steering *steering = ARENA_VARIANT(venue->arena, venue->variant)->steering;
    g_autoptr(Failure) failure = failure_new(venue->arena->site->compiler, &venue->target, program, outcome);
    if (!failure_lone_instruction(failure)) {
        isolate_culprit(failure, steering);
    }
    const Instruction *lone = failure_lone_instruction(failure);
    if (!harvest->backlog) {
        report_failure(harvest, venue, failure->program, failure->outcome);
        return;
    }
    if (!lone) {
        backlog_add(harvest->backlog, venue, g_steal_pointer(&failure));
        return;
    }
    /* Only this lane steers round it for now. If it were stored, a campaign that stops here would never
     * report it. */
    if (!steering_forbids(steering, lone)) {
        g_autoptr(GArray) traits = steering_traits_to_blame(failure->program, lone);
        for (guint i = 0; i < traits->len; i++) {
            steering_blame(steering, g_array_index(traits, guint32, i));
        }
        backlog_add(harvest->backlog, venue, g_steal_pointer(&failure));
    }
}

static void work_off_backlog(Harvest *harvest, bool is_busy)
{
    gint64 start_us = g_get_monotonic_time();
    bool is_young = start_us - harvest->born_us < (gint64)YOUTH_S * G_USEC_PER_SEC;
    int percent = !is_busy ? BACKLOG_PERCENT : is_young ? YOUNG_BACKLOG_PERCENT : BUSY_BACKLOG_PERCENT;
    gint64 end_us =
        start_us + harvest->credit_us + (start_us - harvest->listened_us) * percent / (100 - percent);
    while ((harvest->listened_us = g_get_monotonic_time()) < end_us) {
        Venue venue;
        g_autoptr(Failure) failure = backlog_take(harvest->backlog, is_busy && is_young, &venue);
        if (!failure) {
            break;
        }
        report_failure(harvest, &venue, failure->program, failure->outcome);
        backlog_charge(harvest->backlog, g_get_monotonic_time() - harvest->listened_us);
    }
    /* Time that was not needed is not saved up. */
    harvest->credit_us = MIN(end_us - harvest->listened_us, 0);
}

/* `program` may be NULL. */
static void report_coverage(Harvest *harvest, const Venue *venue, const Program *program, json_t *features)
{
    g_autofree char *ir = program ? program_annotated_text(program) : NULL;
    report(harvest, venue, json_pack("{s:O, s:o*}", "features", features, "ir", ir ? json_text(ir) : NULL));
}

static int compare_origins(const void *a, const void *b)
{
    const CoverageHit *first = a;
    const CoverageHit *second = b;
    return first->function != second->function ? (first->function > second->function ? 1 : -1)
                                               : (first->mark > second->mark) - (first->mark < second->mark);
}

/* Queues a slice for each instruction that a hit names. Returns whether the whole program is wanted too. */
static bool report_slices(Harvest *harvest, const Venue *venue, const Program *program, GArray *fresh,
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
        bool is_placed = first->mark && first->function < program->functions->len;
        g_autoptr(Program) slice = is_placed ? snippet_slice(program, first->function, first->mark - 1,
                                                             target_backend(&venue->target))
                                             : NULL;
        if (slice) {
            report_coverage(harvest, venue, slice, features);
        } else {
            json_array_extend(rest, features);
        }
        has_slice = has_slice || slice;
        has_owner = has_owner || first->function != BULK_NO_FUNCTION;
        needs_whole = needs_whole || (is_placed && !slice);
    }
    return needs_whole || (has_owner && !has_slice);
}

unsigned harvest_success(Harvest *harvest, const Venue *venue, const Program *program, const GArray *hits,
                         bool always)
{
    g_autoptr(GArray) fresh = g_array_new(FALSE, FALSE, sizeof(CoverageHit));
    for (guint i = 0; i < hits->len; i++) {
        if (!arena_has_covered(venue->arena, g_array_index(hits, CoverageHit, i).feature)) {
            g_array_append_val(fresh, g_array_index(hits, CoverageHit, i));
        }
    }
    steering_note_success(ARENA_VARIANT(venue->arena, venue->variant)->steering, program, fresh->len > 0);
    if (fresh->len || always) {
        g_autoptr(json_t) rest = json_array();
        bool is_queued = report_slices(harvest, venue, program, fresh, rest) || always;
        if (is_queued || json_array_size(rest)) {
            report_coverage(harvest, venue, is_queued ? program : NULL, rest);
        }
    }
    return fresh->len;
}

void harvest_count(Harvest *harvest, const Venue *venue, gint64 runs, gint64 instructions, gint64 invalid)
{
    report(harvest, venue,
           json_pack("{s:I, s:I, s:I}", "runs", (json_int_t)runs, "instructions", (json_int_t)instructions,
                     "invalid", (json_int_t)invalid));
}

void harvest_listen(Harvest *harvest, bool is_busy)
{
    if (harvest->backlog) {
        work_off_backlog(harvest, is_busy);
    }
    for (json_t *event; (event = lane_poll(harvest->lane)); json_decref(event)) {
        arena_apply(harvest->arenas->pdata[json_get_integer(event, "arena")], event);
    }
}
