/* How a lane's time is shared, with made-up yields. */
#include "fuzz/rota.h"

enum {
    TURNS = 2000,
    COVERED = 10000,
    ALL_WAYS = (1 << WAY_COUNT) - 1,
};

/* Turns of a slow way take ten times as long. Gives each way's part of the time. */
static void run(Rota *rota, unsigned open, Way winner, double *parts)
{
    double total = 0;
    for (int i = 0; i < TURNS; i++) {
        Way way = rota_choose(rota, open);
        double seconds = way == WAY_GENERATE ? 0.2 : 0.02;
        rota_record(rota, (Turn){way, seconds, way == winner ? (unsigned)(seconds * 1000) : 0, COVERED});
        parts[way] += seconds;
        total += seconds;
    }
    for (Way way = 0; way < WAY_COUNT; way++) {
        parts[way] /= total;
    }
}

static void test_winner(void)
{
    Rota rota = {0};
    for (Way winner = 0; winner < WAY_COUNT; winner++) {
        double parts[WAY_COUNT] = {0};
        run(&rota, ALL_WAYS, winner, parts);
        g_assert_cmpfloat(parts[winner], >, 0.6);
        for (Way way = 0; way < WAY_COUNT; way++) {
            g_assert_cmpfloat(parts[way], >, 0);
        }
        g_assert_true(rota_is_winning(&rota, winner));
    }
}

static void test_settled(void)
{
    Rota rota = {0};
    double parts[WAY_COUNT] = {0};
    run(&rota, ALL_WAYS - (1 << WAY_TRY), WAY_COUNT, parts);
    for (Way way = 0; way < WAY_COUNT; way++) {
        g_assert_true(way == WAY_TRY ? parts[way] == 0 : parts[way] > 0.02 && !rota_is_winning(&rota, way));
    }
}

static void test_blind(void)
{
    double parts[2][WAY_COUNT] = {0};
    run(&(Rota){.is_blind = true}, ALL_WAYS, WAY_SNIPPETS, parts[0]);
    run(&(Rota){.is_blind = true}, ALL_WAYS, WAY_PLAIN, parts[1]);
    g_assert_cmpmem(parts[0], sizeof parts[0], parts[1], sizeof parts[1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/winner", test_winner);
    g_test_add_func("/settled", test_settled);
    g_test_add_func("/blind", test_blind);
    return g_test_run();
}
