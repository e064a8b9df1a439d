/*
 * An input is IR after a comment that says where it runs, so one engine serves every target and variant.
 * What the queue holds from elsewhere (seeds, other lanes, earlier campaigns) reaches the engine as if it
 * were a mutant. Only what the mutator has just written counts as a run.
 */
#include "fuzz/engines/server.h"

#include "base/channel.h"
#include "base/text.h"
#include "codegen/coverage/coverage.h"
#include "fuzz/builtin/builtin.h"
#include "fuzz/engines/protocol.h"
#include "fuzz/untried.h"
#include "generator/generator.h"
#include "generator/random.h"
#include "triage/oracle/oracle.h"

#include <string.h>

#define VENUE_COMMENT "; config "

enum {
    AIM_TRIES = 50,
    IMPORT_PERCENT = 40,
    FRESH_PERCENT = 40,
    TRIAL_PERCENT = 40,
    GLOBALS_PERCENT = 5,
    DENSE_PERCENT = 40,
};

/* This lane's own state for one state. */
typedef struct {
    TargetState *state;
    Untried *untried; /* on the first variant */
    Untried *operations;
    GArray *imports; /* positions in the queue that the engine has not seen */
    guint listed;    /* how much of the queue is accounted for */

} LocalState;

typedef struct {
    RunConfig config;
    Program *program;
    const Form *trial; /* set if it is one target intrinsic */
    char *input;
    Outcome *outcome;
} Proposal;

typedef struct {
    const Instance *instance;
    Reporter *reporter;
    GArray *locals;
    Proposal *proposal; /* written, and not yet run */
    bool is_done;       /* with its share of --runs */
    /* Engines run an input several times over to calibrate it. */
    char *last_input;
    FailureKind last_ending;
    GArray *last_slots;
} Server;

#define LOCAL(server, i) (&g_array_index((server)->locals, LocalState, i))

static void proposal_free(Proposal *proposal)
{
    program_free(proposal->program);
    g_free(proposal->input);
    g_clear_pointer(&proposal->outcome, outcome_free);
    g_free(proposal);
}

static RunConfig make_config(TargetState *state, guint variant, bool is_unoptimized)
{
    RunConfig config = {state, variant, STATE_VARIANT(state, variant)->target};
    config.target.level = is_unoptimized ? text_intern("0") : config.target.level;
    return config;
}

static char *write_input(const RunConfig *config, const char *ir)
{
    bool is_unoptimized = config->target.level == text_intern("0");
    return g_strdup_printf(VENUE_COMMENT "%u %u %d\n%s", config->state->index, config->variant,
                           is_unoptimized, ir);
}

static bool read_config(const Server *server, const char *input, RunConfig *config)
{
    if (!g_str_has_prefix(input, VENUE_COMMENT)) {
        return false;
    }
    char *at = (char *)input + strlen(VENUE_COMMENT);
    guint64 index = g_ascii_strtoull(at, &at, 10);
    guint64 variant = g_ascii_strtoull(at, &at, 10);
    if (index >= server->locals->len || variant >= LOCAL(server, index)->state->visitor) {
        return false;
    }
    *config = make_config(LOCAL(server, index)->state, variant, g_ascii_strtoull(at, NULL, 10));
    return true;
}

static void list_imports(LocalState *local)
{
    for (; local->listed < local->state->queue->len; local->listed++) {
        g_array_append_val(local->imports, local->listed);
    }
}

/* The latest first: those reached something rare. */
static char *take_import(LocalState *local)
{
    const QueueEntry *entry =
        STATE_ENTRY(local->state, g_array_index(local->imports, guint, local->imports->len - 1));
    g_array_set_size(local->imports, local->imports->len - 1);
    RunConfig config = make_config(local->state, entry->variant, false);
    return write_input(&config, entry->ir);
}

static Generator generator_for(const Server *server, const RunConfig *config)
{
    Generator generator = state_generator(config, server->instance->random);
    generator.target_forms =
        config->variant ? NULL : untried_usable(LOCAL(server, config->state->index)->untried);
    generator.is_guided = !server->instance->plan->lacks_feedback;
    return generator;
}

/* The proposal's config is set. */
static void propose_fresh(const Server *server, LocalState *local, Proposal *proposal)
{
    GRand *random = server->instance->random;
    const Backend *backend = target_backend(&proposal->config.target);
    if (!untried_are_done(local->untried) && random_percent(random, TRIAL_PERCENT)) {
        proposal->config = make_config(local->state, 0, false);
        proposal->trial = untried_take(local->untried, random);
        proposal->program = form_program(proposal->trial, backend, NULL);
    } else if (!untried_are_done(local->operations) && random_percent(random, TRIAL_PERCENT)) {
        proposal->program = form_program(untried_take(local->operations, random), backend, random);
    } else {
        Generator generator = generator_for(server, &proposal->config);
        proposal->program = random_percent(random, GLOBALS_PERCENT) ? generator_globals(&generator)
                            : random_percent(random, DENSE_PERCENT) ? generator_dense_program(generator)
                                                                    : generator_any_program(generator);
    }
}

static char *propose(Server *server, RunConfig due, const char *parent, const char *donor)
{
    GRand *random = server->instance->random;
    LocalState *local = LOCAL(server, due.state->index);
    list_imports(local);
    if (local->imports->len && !server->instance->plan->lacks_feedback &&
        random_percent(random, IMPORT_PERCENT)) {
        return take_import(local);
    }
    Proposal *proposal = server->proposal = g_new0(Proposal, 1);
    RunConfig *config = &proposal->config;
    if (server->instance->plan->lacks_feedback || !read_config(server, parent, config) ||
        budget_is_ahead(reporter_budget(server->reporter), config->state) ||
        random_percent(random, FRESH_PERCENT)) {
        *config = due;
        propose_fresh(server, local, proposal);
    } else {
        RunConfig home;
        bool is_kin = read_config(server, donor, &home) && home.state == config->state;
        g_autoptr(Program) program = program_parse(parent);
        g_autoptr(Program) other = is_kin ? program_parse(donor) : NULL;
        Generator generator = generator_for(server, config);
        proposal->program = generator_mutate(&generator, program, other);
    }
    for (int tries = 0;
         tries < AIM_TRIES && !aim_chooses_program(config->state->fuzz_target->aim, proposal->program);
         tries++) {
        program_free(proposal->program);
        proposal->program = generator_any_program(generator_for(server, config));
    }
    g_autofree char *ir = program_annotated_text(proposal->program);
    proposal->input = write_input(config, ir);
    return g_strdup(proposal->input);
}

static bool answer_mutate(Server *server, int socket, const json_t *request, const char *body)
{
    g_clear_pointer(&server->proposal, proposal_free);
    RunConfig due;
    server->is_done = !reporter_next(server->reporter, &due);
    if (server->is_done) {
        return true;
    }
    g_autofree char *parent = g_strndup(body, json_get_integer(request, "size"));
    g_autofree char *input = propose(server, due, parent, body + strlen(parent));
    const char *fitting = strlen(input) <= (size_t)json_get_integer(request, "limit") ? input : "\n";
    g_autoptr(json_t) reply = json_object();
    return channel_send(socket, reply, fitting, strlen(fitting));
}

/* Sets the proposal's outcome, and returns what it reached as an array of CoverageHit. */
static GArray *compile(Proposal *proposal)
{
    const RunConfig *config = &proposal->config;
    Request request = state_request(config, COMPILE_COVERAGE);
    proposal->outcome = oracle_ask(&request, proposal->input);
    size_t size = 0;
    const CoverageHit *hits =
        proposal->outcome->kind == KIND_OK ? g_bytes_get_data(proposal->outcome->output, &size) : NULL;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *hits), hits, size / sizeof *hits);
}

/* Takes over `proposal`. */
static void report(Server *server, Proposal *proposal, const GArray *hits, bool is_seed)
{
    const RunConfig *config = &proposal->config;
    LocalState *local = LOCAL(server, config->state->index);
    FailureKind kind = proposal->outcome->kind;

    if (kind == KIND_OK) {
        list_imports(local);
        unsigned gained = reporter_success(server->reporter, config, proposal->program, hits, is_seed);

        local->listed = is_seed ? local->listed : config->state->queue->len;
        if (proposal->trial) {
            untried_note_success(local->untried, proposal->trial, gained);
        }
    } else if (kind != KIND_INVALID) {
        reporter_failure(server->reporter, config, proposal->program, proposal->outcome);
    }
    reporter_count(server->reporter, config,
                   (Work){1, kind == KIND_OK ? program_instruction_count(proposal->program) : 0,
                          kind == KIND_INVALID, kind_is_failure(kind), is_seed});
    proposal_free(proposal);
}

static GArray *run_input(Server *server, const char *input, FailureKind *ending)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(guint32));
    RunConfig config;
    *ending = KIND_OK;
    if (!read_config(server, input, &config)) {
        return slots;
    }
    bool is_new = server->proposal && g_str_equal(input, server->proposal->input);
    Proposal *proposal = is_new ? g_steal_pointer(&server->proposal)
                                : g_memdup2(&(Proposal){config, .input = g_strdup(input)}, sizeof(Proposal));
    g_autoptr(GArray) hits = compile(proposal);
    *ending = proposal->outcome->kind;
    for (guint i = 0; !server->instance->plan->lacks_feedback && i < hits->len; i++) {
        guint32 feature = g_array_index(hits, CoverageHit, i).feature;
        guint32 slot = protocol_slot(config.state->index, feature);
        if (reporter_follows(server->reporter, coverage_source_of(feature))) {
            g_array_append_val(slots, slot);
        }
    }
    if (is_new) {

        report(server, proposal, hits, false);
    } else {
        proposal_free(proposal);
    }

    return slots;
}

static bool answer_run(Server *server, int socket, const char *input)
{
    if (!server->last_slots || !g_str_equal(input, server->last_input)) {
        g_free(server->last_input);
        g_clear_pointer(&server->last_slots, g_array_unref);
        server->last_input = g_strdup(input);
        server->last_slots = run_input(server, input, &server->last_ending);
    }
    g_autoptr(json_t) reply = json_pack("{s:i}", "ending", server->last_ending);
    return channel_send(socket, reply, server->last_slots->data, server->last_slots->len * sizeof(guint32));
}

static void run_seeds(Server *server, TargetState *state)
{
    g_autoptr(GPtrArray) programs = builtin_list_seeds(server->instance, state);
    while (programs->len) {
        Proposal *proposal = g_new0(Proposal, 1);
        *proposal = (Proposal){make_config(state, 0, false), g_ptr_array_steal_index(programs, 0)};
        proposal->input = program_text(proposal->program);
        g_autoptr(GArray) hits = compile(proposal);
        report(server, proposal, hits, true);
    }
}

static void clear_local(gpointer data)
{
    LocalState *local = data;
    untried_free(local->untried);
    untried_free(local->operations);
    g_array_unref(local->imports);
}

static void server_clear(Server *server)
{
    g_clear_pointer(&server->proposal, proposal_free);

    g_clear_pointer(&server->last_slots, g_array_unref);
    g_free(server->last_input);
    g_array_unref(server->locals);
    reporter_free(server->reporter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Server, server_clear)

ServerEnd server_serve(const Instance *instance, int socket, GError **error)
{
    g_auto(Server) server = {instance, reporter_new(instance), g_array_new(FALSE, FALSE, sizeof(LocalState))};
    g_array_set_clear_func(server.locals, clear_local);
    for (guint i = 0; i < instance->states->len; i++) {
        TargetState *state = instance->states->pdata[i];
        LocalState local = {state, untried_new_intrinsics(instance, state),
                            untried_new_generic(instance, state, NULL),
                            g_array_new(FALSE, FALSE, sizeof(guint))};
        g_array_append_val(server.locals, local);
        run_seeds(&server, state);
    }
    while (!server.is_done) {
        g_autoptr(GBytes) bytes = NULL;
        g_autoptr(json_t) request = channel_receive(socket, &bytes);
        const char *body = request && g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
        bool is_run = g_strcmp0(json_get_text(request, "ask"), "run") == 0;
        if (!request ||
            !(is_run ? answer_run(&server, socket, body) : answer_mutate(&server, socket, request, body))) {
            return SERVER_DESERTED;
        }

        for (guint i = 0; i < server.locals->len; i++) {
            if (!compiler_is_sound(LOCAL(&server, i)->state->fuzz_target->compiler, error)) {
                return SERVER_FAILED;
            }
        }
    }

    return SERVER_DONE;
}
