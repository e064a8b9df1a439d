#include "fuzz/harvest.h"

#include "fuzz/backlog.h"
#include "triage/investigate.h"
#include "triage/isolate.h"

enum {
    BACKLOG_PERCENT = 30, /* of the time, at most */
    MAX_ATTEMPTS = 400,   /* one reduction must not hold a lane for long */
};

struct Harvest {
    Lane *lane;
    GPtrArray *arenas;
    GHashTable *investigators; /* by compiler */
    Backlog *backlog;          /* NULL unless failures may wait */
    gint64 start_us;
    gint64 backlog_us;
};

Harvest *harvest_new(Lane *lane, GPtrArray *arenas, bool has_backlog)
{
    Harvest *harvest = g_new0(Harvest, 1);
    *harvest =
        (Harvest){lane, arenas, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)investigator_free),
                  has_backlog ? backlog_new() : NULL, g_get_monotonic_time()};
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
    if (!lone || !harvest->backlog) {
        report_failure(harvest, venue, failure->program, failure->outcome);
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

static void work_off_backlog(Harvest *harvest)
{
    for (gint64 now_us;
         harvest->backlog && harvest->backlog_us * 100 <
                                 ((now_us = g_get_monotonic_time()) - harvest->start_us) * BACKLOG_PERCENT;) {
        Venue venue;
        g_autoptr(Failure) failure = backlog_take(harvest->backlog, &venue);
        if (!failure) {
            /* Time that was not needed is not saved up. */
            harvest->start_us = now_us;
            harvest->backlog_us = 0;
            return;
        }
        report_failure(harvest, &venue, failure->program, failure->outcome);
        harvest->backlog_us += g_get_monotonic_time() - now_us;
    }
}

unsigned harvest_success(Harvest *harvest, const Venue *venue, const Program *program, const GArray *features,
                         bool always)
{
    g_autoptr(json_t) fresh = json_array();
    for (guint i = 0; i < features->len; i++) {
        if (!arena_has_covered(venue->arena, g_array_index(features, guint32, i))) {
            json_array_append_new(fresh, json_integer(g_array_index(features, guint32, i)));
        }
    }
    unsigned count = json_array_size(fresh);
    steering_note_success(ARENA_VARIANT(venue->arena, venue->variant)->steering, program, count > 0);
    if (count || always) {
        g_autofree char *ir = program_annotated_text(program);
        report(harvest, venue, json_pack("{s:O, s:o}", "features", fresh, "ir", json_text(ir)));
    }
    return count;
}

void harvest_count(Harvest *harvest, const Venue *venue, gint64 runs, gint64 instructions, gint64 invalid)
{
    report(harvest, venue,
           json_pack("{s:I, s:I, s:I}", "runs", (json_int_t)runs, "instructions", (json_int_t)instructions,
                     "invalid", (json_int_t)invalid));
}

void harvest_listen(Harvest *harvest)
{
    work_off_backlog(harvest);
    for (json_t *event; (event = lane_poll(harvest->lane)); json_decref(event)) {
        arena_apply(harvest->arenas->pdata[json_get_integer(event, "arena")], event);
    }
}
