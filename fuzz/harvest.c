#include "fuzz/harvest.h"

#include "triage/investigate.h"

enum {
    MAX_ATTEMPTS = 400, /* one reduction must not hold a lane for long */
};

struct Harvest {
    Lane *lane;
    GPtrArray *arenas;
    GHashTable *investigators; /* by compiler */
};

Harvest *harvest_new(Lane *lane, GPtrArray *arenas)
{
    Harvest *harvest = g_new0(Harvest, 1);
    *harvest =
        (Harvest){lane, arenas, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)investigator_free)};
    for (guint i = 0; i < arenas->len; i++) {
        const Site *site = ((Arena *)arenas->pdata[i])->site;
        if (!g_hash_table_contains(harvest->investigators, site->compiler)) {
            ReduceOptions options = {MAX_ATTEMPTS, .reduces_flags = true,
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
    g_free(harvest);
}

static void report(Harvest *harvest, const Venue *venue, json_t *event)
{
    json_object_set_new(event, "arena", json_integer(venue->arena->index));
    json_object_set_new(event, "variant", json_integer(venue->variant));
    arena_apply(venue->arena, event);
    lane_report(harvest->lane, event);
}

void harvest_failure(Harvest *harvest, const Venue *venue, const Program *program, const Outcome *outcome)
{
    Compiler *compiler = venue->arena->site->compiler;
    Inquiry inquiry = investigate(g_hash_table_lookup(harvest->investigators, compiler), &venue->target,
                                  program, outcome, ARENA_VARIANT(venue->arena, venue->variant)->steering);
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
    for (json_t *event; (event = lane_poll(harvest->lane)); json_decref(event)) {
        arena_apply(harvest->arenas->pdata[json_get_integer(event, "arena")], event);
    }
}
