#include "values/execute/command.h"

#include "base/process.h"
#include "base/text.h"
#include "values/execute/executor.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum {
    OPEN_FOLDERS = 16,
    SHOWN_BYTES = 300, /* of what a command says */
};

/* In the order of RunEnd. */
static const char *const ends[] = {"finished", "skipped", "trapped"};

static gsize size_of_blocks(const Routine *routine)
{
    return (gsize)routine->block_size * routine->block_count;
}

static bool write_file(const char *folder, const char *name, const void *bytes, gsize size, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool write_batch(const Executor *executor, const char *folder, const GPtrArray *pieces,
                        const GArray *routines, GError **error)
{
    json_t *names = json_array();
    json_t *rows = json_array();
    g_autoptr(json_t) batch = target_to_json(&executor->request.target);
    json_object_del(batch, "name");
    json_object_update_new(
        batch, json_pack("{s:i, s:o, s:o}", "protocol", COMMAND_PROTOCOL, "pieces", names, "routines", rows));
    for (guint i = 0; i < pieces->len; i++) {
        g_autofree char *name =
            g_strdup_printf("piece-%u.%s", i, executor->request.flags & COMPILE_OBJECT ? "o" : "s");
        json_array_append_new(names, json_text(name));
        GBytes *piece = pieces->pdata[i];
        if (!write_file(folder, name, g_bytes_get_data(piece, NULL), g_bytes_get_size(piece), error)) {
            return false;
        }
    }
    g_autoptr(GByteArray) blocks = g_byte_array_new();
    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = &g_array_index(routines, Routine, i);
        json_array_append_new(rows,
                              json_pack("{s:o, s:i, s:I, s:i, s:i, s:i}", "name", json_text(routine->name),
                                        "piece", routine->piece, "offset", (json_int_t)blocks->len,
                                        "block_size", routine->block_size, "second", routine->second,
                                        "block_count", routine->block_count));
        g_byte_array_append(blocks, routine->blocks, size_of_blocks(routine));
    }
    g_autofree char *text = json_dumps(batch, JSON_INDENT(1));
    return write_file(folder, COMMAND_BLOCKS_FILE, blocks->data, blocks->len, error) &&
           write_file(folder, COMMAND_BATCH_FILE, text, strlen(text), error);
}

static bool call_command(const Executor *executor, const char *folder, guint routines, GError **error)
{
    g_autofree char *quoted = g_shell_quote(folder);
    g_auto(GStrv) words = NULL;
    g_autofree char *line = g_strjoin(" ", executor->state, quoted, NULL);
    /* Room to start and to link, and then a share for each routine. */
    Limits limits = executor->request.limits;
    guint64 timeout_ms = (guint64)limits.timeout_ms * (600 + routines * (executor->is_slow ? 100 : 1)) / 100;
    g_auto(ProcessResult) result = {0};
    if (!g_shell_parse_argv(line, NULL, &words, error) ||
        !process_run(words, NULL, MIN(timeout_ms, G_MAXINT), limits.memory_mb, &result, error)) {
        return false;
    }
    if (result.timed_out) {
        return error_set(error, "ran out of time; --timeout gives it more");
    }
    if (WIFSIGNALED(result.status)) {
        return error_set(error, "was killed: %s", g_strsignal(WTERMSIG(result.status)));
    }
    const char *said = g_strstrip(result.errors->str);
    g_autofree char *last = g_utf8_make_valid(strrchr(said, '\n') ? strrchr(said, '\n') + 1 : said, -1);
    return WEXITSTATUS(result.status) == 0 ||
           error_set(error, "exited with status %d%s%.*s", WEXITSTATUS(result.status), *last ? ": " : "",
                     SHOWN_BYTES, last);
}

static json_t *read_answer(const char *folder, guint routines, GError **error)
{
    g_autofree char *path = g_build_filename(folder, COMMAND_ANSWER_FILE, NULL);
    json_error_t problem;
    g_autoptr(json_t) answer = NULL;
    const char *name = NULL;
    int flag = 0;
    json_t *rows = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        (void)error_set(error, "wrote no " COMMAND_ANSWER_FILE);
        return NULL;
    }
    answer = json_load_file(path, 0, &problem);
    if (!answer || json_unpack_ex(answer, &problem, 0, "{s:s, s:b, s?b, s:o}", "name", &name, "emulates",
                                  &flag, "slow", &flag, "routines", &rows) != 0) {
        (void)error_set(error, COMMAND_ANSWER_FILE ": %s", problem.text);
        return NULL;
    }
    if (!json_is_array(rows) || json_array_size(rows) != routines) {
        (void)error_set(error, COMMAND_ANSWER_FILE ": \"routines\" must be an array of %u", routines);
        return NULL;
    }
    return g_steal_pointer(&answer);
}

static bool read_end(const json_t *row, Routine *routine, GError **error)
{
    size_t end = 0;
    while (end < G_N_ELEMENTS(ends) && g_strcmp0(ends[end], json_get_text(row, "end")) != 0) {
        end++;
    }
    if (end == G_N_ELEMENTS(ends)) {
        return error_set(error, COMMAND_ANSWER_FILE ": %s: \"end\" must be finished, skipped or trapped",
                         routine->name);
    }
    /* A trap blames one block's inputs, so it must say which. */
    const json_t *count = json_object_get(row, "finished");
    json_int_t finished = json_is_integer(count)        ? json_integer_value(count)
                          : count || end == RUN_TRAPPED ? -1
                                                        : 0;
    if (end != RUN_FINISHED && (finished < 0 || finished >= MAX(routine->block_count, 1))) {
        return error_set(error, COMMAND_ANSWER_FILE ": %s: \"finished\" must be a count below %u",
                         routine->name, routine->block_count);
    }
    const char *reason = json_get_text(row, "reason");
    routine->end = end;
    routine->finished = end == RUN_FINISHED ? routine->block_count : finished;
    routine->reason = end == RUN_FINISHED ? NULL : text_intern(reason ? reason : "no reason given");
    return true;
}

static bool read_results(const char *folder, const json_t *answer, GArray *routines, GError **error)
{
    gsize expected = 0;
    for (guint i = 0; i < routines->len; i++) {
        Routine *routine = &g_array_index(routines, Routine, i);
        expected += size_of_blocks(routine);
        if (!read_end(json_array_get(json_object_get(answer, "routines"), i), routine, error)) {
            return false;
        }
    }
    g_autofree char *path = g_build_filename(folder, COMMAND_BLOCKS_FILE, NULL);
    g_autofree char *blocks = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &blocks, &size, NULL) ||
        size != expected) {
        return error_set(error, COMMAND_BLOCKS_FILE " must keep its size of %zu bytes", expected);
    }
    const char *next = blocks;
    for (guint i = 0; i < routines->len; i++) {
        Routine *routine = &g_array_index(routines, Routine, i);
        if (routine->block_count) {
            memcpy(routine->blocks, next, size_of_blocks(routine));
        }
        next += size_of_blocks(routine);
    }
    return true;
}

static bool run_in_folder(Executor *executor, const char *folder, const GPtrArray *pieces, GArray *routines,
                          GError **error)
{
    if (!write_batch(executor, folder, pieces, routines, error) ||
        !call_command(executor, folder, routines->len, error)) {
        return false;
    }
    g_autoptr(json_t) answer = read_answer(folder, routines->len, error);
    if (!answer) {
        return false;
    }
    executor->name = text_intern(json_get_text(answer, "name"));
    executor->is_emulator = json_is_true(json_object_get(answer, "emulates"));
    executor->is_slow = json_is_true(json_object_get(answer, "slow"));
    return read_results(folder, answer, routines, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

static bool run(Executor *executor, const GPtrArray *pieces, GArray *routines, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("triage-batch-XXXXXX", error);
    bool has_run = folder && run_in_folder(executor, folder, pieces, routines, error);
    if (folder) {
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    }
    if (!has_run) {
        g_prefix_error(error, "executor %s: ", (const char *)executor->state);
    }
    return has_run;
}

bool command_connect(Executor *executor, const char *command, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error)) {
        g_prefix_error(error, "executor %s: ", command);
        return false;
    }
    const Backend *backend = target_backend(&executor->request.target);
    /* A driver can only launch kernels, and hand them global memory. */
    if (backend->kernel_convention && backend->address_spaces) {
        g_autofree char *convention = g_strconcat(backend->kernel_convention, " ", NULL);
        executor->convention = text_intern(convention);
        executor->address_space = g_ascii_strtoull(backend->address_spaces, NULL, 10);
    }
    executor->request.flags |= backend->lacks_objects ? COMPILE_ASSEMBLY : COMPILE_OBJECT;
    executor->state = text_shell_join(words);
    executor->run = run;
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    g_autoptr(GArray) routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    return run(executor, pieces, routines, error);
}

bool command_serves(const Target *target)
{
    return target->executor != NULL;
}

/* Nothing that a broken command leaves unchecked may pass for checked, so its second failure ends the work.
 */
static bool run_or_give_up(Executor *executor, const GPtrArray *pieces, GArray *routines, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (run(executor, pieces, routines, NULL) || run(executor, pieces, routines, &problem)) {
        return true;
    }
    compiler_give_up(executor->request.compiler, problem);
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

bool command_open(Executor *executor, GError **error)
{
    bool is_open = command_connect(executor, executor->request.target.executor, error);
    executor->run = run_or_give_up;
    return is_open;
}
