/*
 * An input is IR after a comment that says where it runs, so one engine serves every target and variant.
 * What the queue holds from elsewhere (seeds, other lanes, earlier campaigns) reaches the engine as if it
 * were a mutant. Only what the mutator has just written counts as a run.
 */
#include "fuzz/relay.h"

#include "codegen/channel.h"
#include "codegen/coverage.h"
#include "codegen/text.h"
#include "fuzz/explore.h"
#include "fuzz/trials.h"
#include "fuzz/wire.h"
#include "generator/generator.h"
#include "generator/random.h"

#include <string.h>

#define VENUE_COMMENT "; venue "

enum {
    IMPORT_PERCENT = 40,
    FRESH_PERCENT = 40,
    TRIAL_PERCENT = 40,
    UNOPTIMIZED_PERCENT = 15,
    BUSY_RUNS = 30,     /* coverage counts as rising for so many after a gain */
    LEAD_PERCENT = 120, /* how far one target's time may run ahead of another's */
};

/* This lane's own state for one arena. */
typedef struct {
    Arena *arena;
    Trials *trials;  /* on the first variant */
    GArray *imports; /* positions in the queue that the engine has not seen */
    guint listed;    /* how much of the queue is accounted for */
    gint64 spent;    /* microseconds, or under --runs, runs */
} Field;

typedef struct {
    Venue venue;
    Program *program;
    const Form *trial; /* set if it is one target intrinsic */
    char *input;
    Outcome *outcome;
} Proposal;

typedef struct {
    const Shift *shift;
    Harvest *harvest;
    GArray *fields;
    Proposal *proposal; /* written, and not yet run */
    gint64 runs;
    gint64 last_gain; /* the run that brought it */
    /* Engines run an input several times over to calibrate it. */
    char *last_input;
    FailureKind last_ending;
    GArray *last_slots;
} Relay;

#define FIELD(relay, i) (&g_array_index((relay)->fields, Field, i))

static void proposal_free(Proposal *proposal)
{
    program_free(proposal->program);
    g_free(proposal->input);
    g_clear_pointer(&proposal->outcome, outcome_free);
    g_free(proposal);
}

static Venue make_venue(Arena *arena, guint variant, bool is_unoptimized)
{
    Venue venue = {arena, variant, ARENA_VARIANT(arena, variant)->target};
    venue.target.level = is_unoptimized ? text_intern("0") : venue.target.level;
    return venue;
}

static char *write_input(const Venue *venue, const char *ir)
{
    bool is_unoptimized = venue->target.level == text_intern("0");
    return g_strdup_printf(VENUE_COMMENT "%u %u %d\n%s", venue->arena->index, venue->variant, is_unoptimized,
                           ir);
}

static bool read_venue(const Relay *relay, const char *input, Venue *venue)
{
    if (!g_str_has_prefix(input, VENUE_COMMENT)) {
        return false;
    }
    char *at = (char *)input + strlen(VENUE_COMMENT);
    guint64 index = g_ascii_strtoull(at, &at, 10);
    guint64 variant = g_ascii_strtoull(at, &at, 10);
    if (index >= relay->fields->len || variant >= FIELD(relay, index)->arena->variants->len) {
        return false;
    }
    *venue = make_venue(FIELD(relay, index)->arena, variant, g_ascii_strtoull(at, NULL, 10));
    return true;
}

static void list_imports(Field *field)
{
    for (; field->listed < field->arena->queue->len; field->listed++) {
        g_array_append_val(field->imports, field->listed);
    }
}

/* The latest first: those reached something rare. */
static char *take_import(Field *field)
{
    const QueueEntry *entry =
        ARENA_ENTRY(field->arena, g_array_index(field->imports, guint, field->imports->len - 1));
    g_array_set_size(field->imports, field->imports->len - 1);
    Venue venue = make_venue(field->arena, entry->variant, false);
    return write_input(&venue, entry->ir);
}

static Field *neediest_field(const Relay *relay)
{
    Field *field = FIELD(relay, lane_index(relay->shift->lane) % relay->fields->len);
    for (guint i = 0; i < relay->fields->len; i++) {
        field = FIELD(relay, i)->spent < field->spent ? FIELD(relay, i) : field;
    }
    return field;
}

static Generator generator_for(const Relay *relay, const Venue *venue)
{
    return (Generator){venue->arena->site->catalogue, relay->shift->random,
                       ARENA_VARIANT(venue->arena, venue->variant)->steering,
                       venue->variant ? NULL : trials_usable(FIELD(relay, venue->arena->index)->trials),
                       !relay->shift->plan->lacks_feedback};
}

static void propose_fresh(const Relay *relay, Field *field, Proposal *proposal)
{
    GRand *random = relay->shift->random;
    Arena *arena = field->arena;
    if (!trials_are_done(field->trials) && random_percent(random, TRIAL_PERCENT)) {
        proposal->venue = make_venue(arena, 0, false);
        proposal->trial = trials_take(field->trials, random);
        proposal->program = form_program(proposal->trial, target_backend(&arena->site->target), NULL);
        return;
    }
    guint variant = explore_choose_venue(arena, random).variant;
    proposal->venue =
        make_venue(arena, variant, arena->varies_level && random_percent(random, UNOPTIMIZED_PERCENT));
    proposal->program = explore_generate(generator_for(relay, &proposal->venue));
}

static char *propose(Relay *relay, const char *parent, const char *donor)
{
    GRand *random = relay->shift->random;
    Field *field = neediest_field(relay);
    list_imports(field);
    if (field->imports->len && !relay->shift->plan->lacks_feedback &&
        random_percent(random, IMPORT_PERCENT)) {
        return take_import(field);
    }
    Proposal *proposal = relay->proposal = g_new0(Proposal, 1);
    Venue *venue = &proposal->venue;
    if (relay->shift->plan->lacks_feedback || !read_venue(relay, parent, venue) ||
        FIELD(relay, venue->arena->index)->spent * 100 > field->spent * LEAD_PERCENT ||
        random_percent(random, FRESH_PERCENT)) {
        propose_fresh(relay, field, proposal);
    } else {
        Venue home;
        bool is_kin = read_venue(relay, donor, &home) && home.arena == venue->arena;
        g_autoptr(Program) program = program_parse(parent);
        g_autoptr(Program) other = is_kin ? program_parse(donor) : NULL;
        Generator generator = generator_for(relay, venue);
        proposal->program = generator_mutate(&generator, program, other);
    }
    g_autofree char *ir = program_annotated_text(proposal->program);
    proposal->input = write_input(venue, ir);
    return g_strdup(proposal->input);
}

static bool answer_mutate(Relay *relay, int socket, const json_t *request, const char *body)
{
    g_clear_pointer(&relay->proposal, proposal_free);
    harvest_listen(relay->harvest, relay->runs - relay->last_gain < BUSY_RUNS);
    g_autofree char *parent = g_strndup(body, json_get_integer(request, "size"));
    g_autofree char *input = propose(relay, parent, body + strlen(parent));
    const char *fitting = strlen(input) <= (size_t)json_get_integer(request, "limit") ? input : "\n";
    g_autoptr(json_t) reply = json_object();
    return channel_send(socket, reply, fitting, strlen(fitting));
}

/* Sets the proposal's outcome, and returns what it reached as an array of CoverageHit. */
static GArray *compile(Proposal *proposal)
{
    const Venue *venue = &proposal->venue;
    proposal->outcome =
        compiler_compile(venue->arena->site->compiler, &venue->target, proposal->input, COMPILE_COVERAGE);
    size_t size = 0;
    const CoverageHit *hits =
        proposal->outcome->kind == KIND_OK ? g_bytes_get_data(proposal->outcome->output, &size) : NULL;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *hits), hits, size / sizeof *hits);
}

/* Takes over `proposal`. */
static void report(Relay *relay, Proposal *proposal, const GArray *hits, bool is_seed)
{
    const Venue *venue = &proposal->venue;
    Field *field = FIELD(relay, venue->arena->index);
    FailureKind kind = proposal->outcome->kind;
    harvest_count(relay->harvest, venue, 1,
                  kind == KIND_OK ? program_instruction_count(proposal->program) : 0, kind == KIND_INVALID);
    if (kind == KIND_OK) {
        list_imports(field);
        unsigned gained = harvest_success(relay->harvest, venue, proposal->program, hits, is_seed);
        relay->last_gain = gained ? relay->runs : relay->last_gain;
        field->listed = is_seed ? field->listed : venue->arena->queue->len;
        if (proposal->trial) {
            trials_note_success(field->trials, proposal->trial, gained);
        }
    } else if (kind != KIND_INVALID) {
        harvest_failure(relay->harvest, venue, proposal->program, proposal->outcome);
    }
    proposal_free(proposal);
}

static GArray *run_input(Relay *relay, const char *input, FailureKind *ending)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(guint32));
    Venue venue;
    *ending = KIND_OK;
    if (!read_venue(relay, input, &venue)) {
        return slots;
    }
    gint64 start_us = g_get_monotonic_time();
    bool is_new = relay->proposal && g_str_equal(input, relay->proposal->input);
    Proposal *proposal = is_new ? g_steal_pointer(&relay->proposal)
                                : g_memdup2(&(Proposal){venue, .input = g_strdup(input)}, sizeof(Proposal));
    g_autoptr(GArray) hits = compile(proposal);
    *ending = proposal->outcome->kind;
    for (guint i = 0; !relay->shift->plan->lacks_feedback && i < hits->len; i++) {
        guint32 slot = wire_slot(venue.arena->index, g_array_index(hits, CoverageHit, i).feature);
        g_array_append_val(slots, slot);
    }
    if (is_new) {
        relay->runs++;
        report(relay, proposal, hits, false);
    } else {
        proposal_free(proposal);
    }
    FIELD(relay, venue.arena->index)->spent +=
        relay->shift->runs >= 0 ? 1 : g_get_monotonic_time() - start_us;
    return slots;
}

static bool answer_run(Relay *relay, int socket, const char *input)
{
    if (!relay->last_slots || !g_str_equal(input, relay->last_input)) {
        g_free(relay->last_input);
        g_clear_pointer(&relay->last_slots, g_array_unref);
        relay->last_input = g_strdup(input);
        relay->last_slots = run_input(relay, input, &relay->last_ending);
    }
    g_autoptr(json_t) reply = json_pack("{s:i}", "ending", relay->last_ending);
    return channel_send(socket, reply, relay->last_slots->data, relay->last_slots->len * sizeof(guint32));
}

static void run_seeds(Relay *relay, Arena *arena)
{
    g_autoptr(GPtrArray) programs = explore_list_seeds(relay->shift, arena);
    while (programs->len) {
        Proposal *proposal = g_new0(Proposal, 1);
        *proposal = (Proposal){make_venue(arena, 0, false), g_ptr_array_steal_index(programs, 0)};
        proposal->input = program_text(proposal->program);
        g_autoptr(GArray) hits = compile(proposal);
        report(relay, proposal, hits, true);
    }
}

static void clear_field(gpointer data)
{
    Field *field = data;
    trials_free(field->trials);
    g_array_unref(field->imports);
}

static void relay_clear(Relay *relay)
{
    g_clear_pointer(&relay->proposal, proposal_free);

    g_clear_pointer(&relay->last_slots, g_array_unref);
    g_free(relay->last_input);
    g_array_unref(relay->fields);
    harvest_free(relay->harvest);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relay, relay_clear)

RelayEnd relay_serve(const Shift *shift, int socket, GError **error)
{
    g_auto(Relay) relay = {shift, harvest_new(shift->lane, shift->arenas, shift->runs < 0),
                           g_array_new(FALSE, FALSE, sizeof(Field))};
    g_array_set_clear_func(relay.fields, clear_field);
    for (guint i = 0; i < shift->arenas->len; i++) {
        Arena *arena = shift->arenas->pdata[i];
        Field field = {arena, trials_new(shift, arena), g_array_new(FALSE, FALSE, sizeof(guint))};
        g_array_append_val(relay.fields, field);
        run_seeds(&relay, arena);
    }
    while (shift->runs < 0 || relay.runs < shift->runs) {
        g_autoptr(GBytes) bytes = NULL;
        g_autoptr(json_t) request = channel_receive(socket, &bytes);
        const char *body = request && g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
        bool is_run = g_strcmp0(json_get_text(request, "ask"), "run") == 0;
        if (!request ||
            !(is_run ? answer_run(&relay, socket, body) : answer_mutate(&relay, socket, request, body))) {
            return RELAY_DESERTED;
        }

        for (guint i = 0; i < relay.fields->len; i++) {
            if (!compiler_is_sound(FIELD(&relay, i)->arena->site->compiler, error)) {
                return RELAY_FAILED;
            }
        }
    }
    return RELAY_DONE;
}
