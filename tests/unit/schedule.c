/* How time is shared among arms, with made-up yields. */
#include "fuzz/schedule.h"

enum {
    TURNS = 3000,
    ARMS = 4,
};

/* A turn of the first arm takes ten times as long. Gives each arm's part of the time. */
static void run(Schedule *schedule, guint winner, double *parts)
{
    double total = 0;
    for (int i = 0; i < TURNS; i++) {
        guint arm = schedule_choose(schedule);
        g_assert(arm < ARMS);
        double seconds = arm == 0 ? 0.2 : 0.02;
        schedule_reward(schedule, arm, arm == winner ? seconds * 1000 : 0);
        schedule_charge(schedule, arm, seconds);
        parts[arm] += seconds;
        total += seconds;
    }
    for (guint arm = 0; arm < ARMS; arm++) {
        parts[arm] /= total;
    }
}

/* Whichever pays now gets most, whatever paid before, and none starves. */
static void test_winner(void)
{
    Schedule schedule = schedule_new(ARMS, 4);
    for (guint winner = 0; winner < ARMS; winner++) {
        double parts[ARMS] = {0};
        run(&schedule, winner, parts);
        for (guint arm = 0; arm < ARMS; arm++) {
            g_assert_cmpfloat(parts[arm], >, 0.03);
            g_assert_cmpfloat(parts[winner], >=, parts[arm]);
        }
        g_assert_cmpfloat(parts[winner], >, 0.35);
    }
    schedule_clear(&schedule);
}

static void test_weights(void)
{
    for (int is_blind = 0; is_blind <= 1; is_blind++) {
        Schedule schedule = schedule_new(ARMS, is_blind ? 0 : 4);
        double parts[ARMS] = {0};
        schedule.arms[1].weight = 2;
        schedule.arms[3].is_closed = true;
        run(&schedule, is_blind ? 2 : ARMS, parts);
        g_assert_cmpfloat_with_epsilon(parts[0], 0.25, 0.01);
        g_assert_cmpfloat_with_epsilon(parts[1], 0.5, 0.01);
        g_assert_cmpfloat(parts[3], ==, 0);

        /* It has not saved up the time in which it was closed. */
        double later[ARMS] = {0};
        schedule.arms[3].is_closed = false;
        run(&schedule, ARMS, later);
        g_assert_cmpfloat_with_epsilon(later[3], 0.2, 0.01);
        schedule_clear(&schedule);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/winner", test_winner);
    g_test_add_func("/weights", test_weights);
    return g_test_run();
}
