/* Which of the queue's entries are drawn, on a made-up matcher table. */
#include "fuzz/builtin/queue.h"
#include "codegen/coverage/coverage.h"

enum {
    DRAWS = 100,
    BESIDE_GAP = 0, /* positions in the queue */
    ENCLOSED = 1,
    OTHER_VARIANT = 2,
};

static void add_entry(TargetState *state, guint variant, const char *operation, guint32 first, guint32 count)
{
    g_autofree char *ir =
        g_strdup_printf("define i32 @f(i32 %%a) {\n  %%v = %s i32 %%a, 3\n  ret i32 %%v\n}\n", operation);
    g_autoptr(json_t) event = json_pack("{s:i, s:s, s:[]}", "variant", variant, "ir", ir, "features");
    for (guint32 i = 0; i < count; i++) {
        json_array_append_new(json_object_get(event, "features"), json_integer(first + 4 * i));
    }
    state_apply(state, event);
}

static guint count_draws(Queue *queue, GRand *random, guint entry)
{
    g_autoptr(GArray) drawn = queue_draw(queue, (QueueFilter){0, true}, random, DRAWS);
    guint count = 0;
    for (guint i = 0; i < drawn->len; i++) {
        g_assert_cmpuint(g_array_index(drawn, guint, i), !=, OTHER_VARIANT);
        count += g_array_index(drawn, guint, i) == entry;
    }
    return count;
}

static void test_draws(void)
{
    FuzzTarget fuzz_target = {.target = {"nvptx64", "nvptx64-nvidia-cuda"}};
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    TargetState *state = state_new(0, &fuzz_target, causes, true);
    add_entry(state, 0, "add", 0, 10);
    add_entry(state, 0, "mul", 2000, 10);
    add_entry(state, 1, "shl", 2040, 10);
    g_assert_cmpuint(state_gap_after(state, 36, 8192), ==, 2000 - 36);
    g_assert_cmpuint(state_gap_after(state, 2036, 8192), ==, 4);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Queue) queue = queue_new(state);
    g_assert_cmpuint(count_draws(queue, random, BESIDE_GAP), >, DRAWS * 9 / 10);
    /* Vain tries wear its promise out, and a reward renews it. */
    guint others = 0;
    for (int i = 0; i < 10; i++) {
        others += count_draws(queue, random, ENCLOSED);
    }
    g_assert_cmpuint(others, >, 0);
    STATE_ENTRY(state, ENCLOSED)->new_gain = 100;
    g_assert_cmpuint(count_draws(queue, random, ENCLOSED), >, DRAWS * 9 / 10);

    g_autoptr(GArray) whole = queue_draw(queue, (QueueFilter){0, false}, random, DRAWS);
    g_assert_cmpuint(whole->len, ==, 0);
    g_autoptr(Program) mutant = program_parse(STATE_ENTRY(state, 0)->ir);
    g_assert_true(queue_admit(queue, 0, mutant));
    g_assert_false(queue_admit(queue, 0, mutant));
    g_assert_true(queue_admit(queue, 1, mutant));
    state_free(state);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/draws", test_draws);
    return g_test_run();
}
