#include "fuzz/engines/harness/mutator.h"

#include "base/channel.h"
#include "base/process.h"
#include "fuzz/engines/harness/setup.h"
#include "generator/generator.h"
#include "generator/random.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    FRESH_PERCENT = 25,
    TRIAL_PERCENT = 20,
    MAX_FRESH_SIZE = 8, /* nothing steers round known failures here, and a small program meets fewer */
    PATIENCE_S = 10,
};

static Process server;

static char *breed(const Generator *generator, const GPtrArray *untried, const char *parent,
                   const char *donor)
{
    GRand *random = generator->random;
    g_autoptr(Program) program = program_parse(parent);
    g_autoptr(Program) other = program_parse(donor);
    g_autoptr(Program) child = NULL;
    if (untried->len && random_percent(random, TRIAL_PERCENT)) {
        child = form_program(random_element(random, untried),
                             catalogue_dialect(generator->catalogue)->backend, random);
    } else if (!program->functions->len || random_percent(random, FRESH_PERCENT)) {
        child = generator_program(generator, 1 + random_below(random, MAX_FRESH_SIZE));
    } else {
        child = generator_mutate(generator, program, other->functions->len ? other : NULL);
    }
    return program_annotated_text(child);
}

static void serve(int socket, void *context)
{
    (void)context;
    /* The engine's handlers would take this process's end for a finding. */
    for (int number = 1; number < SIGRTMIN; number++) {
        signal(number, number == SIGINT ? SIG_IGN : SIG_DFL);
    }
    GError *error = NULL;
    Catalogue *catalogue = setup_catalogue(&error);
    g_autoptr(json_t) greeting = json_pack("{s:o}", "error", json_text(catalogue ? NULL : error->message));
    if (!channel_send(socket, greeting, NULL, 0) || !catalogue) {
        return;
    }
    g_autoptr(GPtrArray) untried = g_strcmp0(g_getenv("TRIAGE_TARGET_INTRINSICS"), "1") == 0
                                       ? catalogue_target_forms(catalogue)
                                       : g_ptr_array_new();
    for (bool is_heard = true; is_heard;) {
        g_autoptr(GBytes) bytes = NULL;
        g_autoptr(json_t) request = channel_receive(socket, &bytes);
        if (!request) {
            return;
        }
        alarm(PATIENCE_S);
        const char *body = g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
        g_autofree char *parent = g_strndup(body, json_get_integer(request, "size"));
        g_autoptr(GRand) random = g_rand_new_with_seed(json_get_integer(request, "seed"));
        g_autofree char *child =
            breed(&(Generator){catalogue, random}, untried, parent, body + json_get_integer(request, "size"));
        alarm(0);
        is_heard = channel_send(socket, greeting, child, strlen(child));
    }
}

void mutator_open(void)
{
    server.socket = setup_lane();
    if (server.socket >= 0) {
        return;
    }
    GError *error = NULL;
    if (!process_start(&server, serve, NULL, &error)) {
        setup_quit(error->message);
    }
    g_autoptr(json_t) greeting = channel_receive(server.socket, NULL);
    if (!greeting || json_get_text(greeting, "error")) {
        setup_quit(greeting ? json_get_text(greeting, "error") : "the mutator cannot read its catalogue");
    }
}

size_t mutator_write(Input parent, Input donor, guint32 seed, guint8 *output, size_t limit)
{
    g_autoptr(json_t) request =
        json_pack("{s:s, s:I, s:I, s:I}", "ask", "mutate", "size", (json_int_t)parent.size, "limit",
                  (json_int_t)limit, "seed", (json_int_t)seed);
    g_autoptr(GByteArray) body = g_byte_array_append(g_byte_array_new(), parent.bytes, parent.size);
    g_byte_array_append(body, donor.bytes, donor.size);
    g_autoptr(GBytes) child = NULL;
    g_autoptr(json_t) reply = channel_send(server.socket, request, body->data, body->len)
                                  ? channel_receive(server.socket, &child)
                                  : NULL;
    if (!reply && !server.pid) {
        setup_quit("the campaign has ended");
    }
    if (!reply) {
        process_stop(&server);
        mutator_open();
    }
    size_t size = reply ? g_bytes_get_size(child) : 0;
    /* An empty module stands in for what does not fit. */
    if (size == 0 || size > limit) {
        *output = '\n';
        return 1;
    }
    memcpy(output, g_bytes_get_data(child, NULL), size);
    return size;
}
