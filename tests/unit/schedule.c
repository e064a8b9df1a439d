/* How a lane's time is shared, with made-up yields. */
#include "fuzz/builtin/schedule.h"

enum {
    TURNS = 2000,
    COVERED = 10000,
    ALL_STAGES = (1 << STAGE_COUNT) - 1,
};

/* Turns of a slow stage take ten times as long. Gives each stage's part of the time. */
static void run(Schedule *schedule, unsigned open, Stage winner, double *parts)
{
    double total = 0;
    for (int i = 0; i < TURNS; i++) {
        Stage stage = schedule_choose(schedule, open);
        double seconds = stage == STAGE_GENERATE ? 0.2 : 0.02;
        schedule_record(
            schedule, (StageRun){stage, seconds, stage == winner ? (unsigned)(seconds * 1000) : 0, COVERED});
        parts[stage] += seconds;
        total += seconds;
    }
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        parts[stage] /= total;
    }
}

static void test_winner(void)
{
    Schedule schedule = {0};
    for (Stage winner = 0; winner < STAGE_COUNT; winner++) {
        double parts[STAGE_COUNT] = {0};
        run(&schedule, ALL_STAGES, winner, parts);
        g_assert_cmpfloat(parts[winner], >, 0.6);
        for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
            g_assert_cmpfloat(parts[stage], >, 0);
        }
        g_assert_true(schedule_is_winning(&schedule, winner));
    }
}

static void test_settled(void)
{
    Schedule schedule = {0};
    double parts[STAGE_COUNT] = {0};
    run(&schedule, ALL_STAGES - (1 << STAGE_TRY), STAGE_COUNT, parts);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        g_assert_true(stage == STAGE_TRY ? parts[stage] == 0
                                         : parts[stage] > 0.02 && !schedule_is_winning(&schedule, stage));
    }
}

static void test_blind(void)
{
    double parts[2][STAGE_COUNT] = {0};
    run(&(Schedule){.is_blind = true}, ALL_STAGES, STAGE_SNIPPETS, parts[0]);
    run(&(Schedule){.is_blind = true}, ALL_STAGES, STAGE_HAVOC, parts[1]);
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
