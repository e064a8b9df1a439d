/* Executors that are other programs: naming one, the example under qemu, and answers that are no good. */
#include "base/text.h"
#include "codegen/target/profile.h"
#include "values/execute/executor.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    BLOCKS = 3,
    WORDS = 2 * EXECUTOR_ALIGNMENT / sizeof(guint64),
};

static Compiler *compiler;

static Executor *find(const char *triple, const char *command, GError **error)
{
    Request request =
        compiler_request(compiler, &(Target){.triple = triple, .executor = text_intern(command)});
    return executor_find(&request, error);
}

static GArray *load_profile(const char *command, char **folder, GError **error)
{
    *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(*folder, "profiles.ini", NULL);
    g_autofree char *text = g_strconcat("[mine]\ntriple = aarch64\nexecutor = ", command, "\n", NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    GArray *profiles = profile_load_file(path, error);
    g_remove(path);
    g_remove(*folder);
    return profiles;
}

static void test_profile(void)
{
    g_autofree char *folder = NULL;
    g_autoptr(GArray) profiles = load_profile("./tools/board --name 'a b' ./kept", &folder, NULL);
    Target target = g_array_index(profiles, Target, 0);
    g_autofree char *expected = g_strconcat(folder, "/tools/board --name 'a b' ./kept", NULL);
    g_assert_cmpstr(target.executor, ==, expected);

    g_autoptr(json_t) stored = target_arguments_json(&target);
    g_assert_null(target_from_json("mine", stored).executor);
    target_overlay(&target, &(Target){.cpu = "cortex-a53"});
    g_assert_cmpstr(target.executor, ==, expected);
    target_overlay(&target, &(Target){.executor = "other"});
    g_assert_cmpstr(target.executor, ==, "other");
    target_overlay(&target, &(Target){.triple = "riscv64"});
    g_assert_null(target.executor);

    g_autofree char *other_folder = NULL;
    g_autoptr(GError) error = NULL;
    g_assert_null(load_profile("board 'open", &other_folder, &error));
    g_assert_nonnull(strstr(error->message, "[mine]: executor: "));
}

static GArray *routines_new(const char *const *names, guint count, guint64 (*blocks)[BLOCKS][WORDS])
{
    GArray *routines = g_array_new(FALSE, FALSE, sizeof(Routine));
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; j < BLOCKS; j++) {
            blocks[i][j][0] = j + 1;
        }
        Routine routine = {names[i], i, sizeof blocks[i][0], EXECUTOR_ALIGNMENT, BLOCKS, (guint8 *)blocks[i]};
        g_array_append_val(routines, routine);
    }
    return routines;
}

static void test_example(void)
{
    static const char *const names[] = {"strays", "triples", "calls"};
    static const char *const bodies[] = {
        "%bad = icmp eq i64 %x, 2\n%p = select i1 %bad, ptr null, ptr %b\nstore volatile i64 %x, ptr %p",
        "%y = mul i64 %x, 3\nstore i64 %y, ptr %b",
        "call void @elsewhere()",
    };
    g_autoptr(GError) error = NULL;
    g_autofree char *command = g_shell_quote(SOURCE_DIR "/examples/executor/qemu-aarch64");
    Executor *executor = find("aarch64-unknown-linux-gnu", command, &error);
    g_assert_no_error(error);
    g_assert_true(g_str_has_prefix(executor->name, "qemu-aarch64"));
    g_assert_true(executor->is_emulator && !executor->is_slow);

    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *text =
            g_strdup_printf("declare void @elsewhere()\ndefine void @%s(ptr %%a, ptr %%b) {\n"
                            "%%x = load i64, ptr %%a\n%s\nret void\n}\n",
                            names[i], bodies[i]);
        g_autoptr(GBytes) module = g_bytes_new_static(text, strlen(text));
        g_autoptr(Outcome) outcome = request_compile(&executor->request, module);
        g_assert_cmpint(outcome->kind, ==, KIND_OK);
        g_ptr_array_add(pieces, g_bytes_ref(outcome->output));
    }
    guint64 blocks[G_N_ELEMENTS(names)][BLOCKS][WORDS] = {0};
    g_autoptr(GArray) routines = routines_new(names, G_N_ELEMENTS(names), blocks);
    executor->run(executor, pieces, routines, &error);
    g_assert_no_error(error);
    const Routine *ran = &g_array_index(routines, Routine, 0);
    g_assert_true(ran[0].end == RUN_TRAPPED && ran[0].finished == 1 && blocks[0][0][WORDS / 2] == 1);
    g_assert_true(ran[1].end == RUN_FINISHED && ran[1].finished == BLOCKS && blocks[1][2][WORDS / 2] == 9);
    g_assert_true(ran[2].end == RUN_SKIPPED && ran[2].finished == 0);
    g_assert_cmpstr(ran[2].reason, ==, "call to an outside function");
}

#define ANSWER(routines)                                                                                     \
    "echo '{\"name\": \"board\", \"emulates\": false, \"routines\": [" routines "]}' >answer.json"

/* A command that answers the empty batch well, and then does as `script` says. */
static char *command_for(const char *script)
{
    g_autofree char *whole =
        g_strconcat("cd \"$0\"; if [ -s blocks.bin ]; then ", script, "; else " ANSWER("") "; fi", NULL);
    return text_shell_join((char *[]){"sh", "-c", whole, NULL});
}

static void test_bad_answers(void)
{
    static const char *const cases[][2] = {
        {"echo early >&2; echo the board is off >&2; exit 3", "exited with status 3: the board is off"},
        {"kill -KILL $$", "was killed: Killed"},
        {"while :; do :; done", "ran out of time; --timeout gives it more"},
        {"true", "wrote no answer.json"},
        {"echo '{' >answer.json", "answer.json: string or '}' expected near end of file"},
        {"echo '{\"name\": \"board\"}' >answer.json", "answer.json: Object item not found: emulates"},
        {ANSWER(""), "answer.json: \"routines\" must be an array of 1"},
        {ANSWER("{\"end\": \"done\"}"), "answer.json: f: \"end\" must be finished, skipped or trapped"},
        {ANSWER("{\"end\": \"trapped\"}"), "answer.json: f: \"finished\" must be a count below 3"},
        {ANSWER("{\"end\": \"skipped\", \"finished\": 3}"),
         "answer.json: f: \"finished\" must be a count below 3"},
        {ANSWER("{\"end\": \"finished\"}") "; echo >>blocks.bin",
         "blocks.bin must keep its size of 768 bytes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *command = command_for(cases[i][0]);
        Executor *executor = find("aarch64", command, &error);
        g_assert_no_error(error);
        executor->request.limits.timeout_ms = 50;
        guint64 blocks[1][BLOCKS][WORDS] = {0};
        g_autoptr(GArray) routines = routines_new((const char *[]){"f"}, 1, blocks);
        g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
        g_ptr_array_add(pieces, g_bytes_new_static("code", 4));
        g_assert_false(executor->run(executor, pieces, routines, &error));
        g_autofree char *expected = g_strconcat("executor ", command, ": ", cases[i][1], NULL);
        g_assert_cmpstr(error->message, ==, expected);
    }
}

static void test_opening(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(find("aarch64", "no-such-board --fast", &error));
    g_assert_cmpstr(error->message, ==, "executor no-such-board --fast: no-such-board: no such program");

    /* A named command takes the place of the interpreter, and gets kernels. */
    g_autofree char *command = command_for("true");
    const Executor *executor = find("nvptx64", command, NULL);
    g_assert_cmpstr(executor->name, ==, "board");
    g_assert_false(executor->is_emulator);
    g_assert_cmpstr(executor->convention, ==, "ptx_kernel ");
    g_assert_cmpuint(executor->address_space, ==, 1);
    g_assert_cmpint(executor->request.flags, ==, COMPILE_ASSEMBLY);
}

static void test_without_opencl(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(executor_exists(&(Target){.triple = "spirv-unknown-vulkan-compute"}));
    g_assert_null(find("spirv64-unknown-unknown", NULL, &error));
    g_assert_nonnull(strstr(error->message, "install conda-forge's pocl-cpu"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("OCL_ICD_VENDORS", SOURCE_DIR "/examples/executor", TRUE); /* it names no driver */
    g_unsetenv("OCL_ICD_FILENAMES");
    g_autoptr(Compiler) opened = compiler_open(NULL, NULL);
    g_assert_nonnull(opened);
    compiler = opened;
    g_test_add_func("/command/profile", test_profile);
    g_test_add_func("/command/example", test_example);
    g_test_add_func("/command/bad-answers", test_bad_answers);
    g_test_add_func("/command/opening", test_opening);
    g_test_add_func("/command/without-opencl", test_without_opencl);
    return g_test_run();
}
