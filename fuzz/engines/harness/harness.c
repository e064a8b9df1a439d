#include "fuzz/engines/harness/harness.h"

#include "base/channel.h"
#include "codegen/coverage/blocks.h"
#include "codegen/coverage/coverage.h"
#include "codegen/module.h"
#include "codegen/signature.h"
#include "fuzz/engines/harness/setup.h"
#include "fuzz/engines/protocol.h"

#include <stdio.h>
#include <stdlib.h>

static HarnessMark mark_slot;
static int lane;
static Target target;

/* A failed run reports no coverage, so its message is what tells one crash from another. */
static void on_failure(const char *reason)
{
    g_autofree char *line = g_strndup(reason, strcspn(reason, "\n"));
    g_autofree char *signature = signature_of_message(line);
    mark_slot(protocol_slot(1, g_str_hash(signature)));
    abort();
}

static bool load_llvm(GError **error)
{
    g_autoptr(Compiler) compiler = setup_compiler(&target, error);
    if (!compiler) {
        return false;
    }
    /* An instrumented LLVM may load in no other program, so the catalogue for the mutator is written here. */
    if (g_getenv("TRIAGE_CATALOGUE") && !g_file_test(g_getenv("TRIAGE_CATALOGUE"), G_FILE_TEST_EXISTS)) {
        g_autoptr(Catalogue) catalogue = setup_catalogue(error);
        if (!catalogue) {
            return false;
        }
    }
    if (!llvm_load(compiler_path(compiler), error)) {
        return false;
    }
    guard_install_errors_only(on_failure);
    g_auto(GStrv) flags = target_library_flags(&target);
    llvm_set_flags(flags);
    blocks_use_arena(blocks_arena_new());
    g_autoptr(json_t) problems = module_attach_coverage(&target);
    for (CoverageSourceId source = 0; source < SOURCE_COUNT; source++) {
        const char *problem = json_string_value(json_array_get(problems, source));
        if (problem) {
            fprintf(stderr, "isel-triage: no feedback from the %s: %s\n", coverage_source_name(source),
                    problem);
        }
    }
    return true;
}

void harness_open(HarnessMark mark)
{
    mark_slot = mark;
    lane = setup_lane();
    GError *error = NULL;
    if (lane < 0 && !load_llvm(&error)) {
        setup_quit(error->message);
    }
}

static FailureKind run_in_lane(const guint8 *bytes, size_t size)
{
    g_autoptr(json_t) request = json_pack("{s:s}", "ask", "run");
    g_autoptr(GBytes) body = NULL;
    g_autoptr(json_t) reply = channel_send(lane, request, bytes, size) ? channel_receive(lane, &body) : NULL;
    if (!reply) {
        setup_quit("the campaign has ended");
    }
    const guint32 *slots = g_bytes_get_data(body, NULL);
    for (size_t i = 0; i < g_bytes_get_size(body) / sizeof *slots; i++) {
        mark_slot(slots[i]);
    }
    return (FailureKind)json_get_integer(reply, "ending");
}

/* A block is reported once, but an engine runs a new input several times, and distrusts what does not repeat.
 */
static void mark_hits(const GString *input, const CoverageHit *hits, size_t count)
{
    static guint last_input;
    static GArray *blocks;
    blocks = blocks ? blocks : g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_set_size(blocks, last_input == g_string_hash(input) ? blocks->len : 0);
    last_input = g_string_hash(input);
    for (size_t i = 0; i < count; i++) {
        if (coverage_source_of(hits[i].feature) == SOURCE_BLOCKS) {
            g_array_append_val(blocks, hits[i].feature);
        } else {
            mark_slot(protocol_slot(0, hits[i].feature));
        }
    }
    for (guint i = 0; i < blocks->len; i++) {
        mark_slot(protocol_slot(0, g_array_index(blocks, guint32, i)));
    }
}

static FailureKind run_here(const guint8 *bytes, size_t size)
{
    g_autoptr(GString) input = g_string_new_len((const char *)bytes, (gssize)size);
    g_autoptr(json_t) arguments = json_pack("{s:b, s:b}", "coverage", true, "terse", true);
    g_autoptr(json_t) result = json_object();
    g_autoptr(GString) output = g_string_new(NULL);
    module_compile_job(&(Job){&target, arguments, input->str, size, result, output});
    const json_t *failure = json_object_get(result, "failure");
    if (failure && kind_from_name(json_string_value(json_array_get(failure, 0))) != KIND_INVALID) {
        fprintf(stderr, "error: %s\n", json_string_value(json_array_get(failure, 1)));
        on_failure(json_string_value(json_array_get(failure, 1)));
    }
    mark_hits(input, (const CoverageHit *)output->str, output->len / sizeof(CoverageHit));
    return failure ? KIND_INVALID : KIND_OK;
}

FailureKind harness_run(const guint8 *bytes, size_t size)
{
    /* An engine takes a run that marks nothing for a broken harness. */
    mark_slot(1);
    return lane >= 0 ? run_in_lane(bytes, size) : run_here(bytes, size);
}
