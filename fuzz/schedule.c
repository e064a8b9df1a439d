#include "fuzz/schedule.h"

#include <math.h>

/* A share, over the arm's weight, is FLOOR plus its rate over the average rate, up to the schedule's limit.
 */
#define FLOOR 0.3
/* An arm's record covers about this part of its whole time, so that rare gains count late in a campaign. */
#define MEMORY 0.3
#define SHORTEST_MEMORY_S 0.1
/* Beside its record, an arm is taken to be average for this part of an average record. */
#define PRIOR 0.25

Schedule schedule_new(guint count, double max_lead)
{
    Schedule schedule = {g_new0(Arm, count), count, max_lead};
    for (guint i = 0; i < count; i++) {
        schedule.arms[i].weight = 1;
    }
    return schedule;
}

void schedule_clear(Schedule *schedule)
{
    g_clear_pointer(&schedule->arms, g_free);
}

guint schedule_choose(Schedule *schedule)
{
    guint chosen = schedule->count;
    for (guint i = 0; i < schedule->count; i++) {
        Arm *arm = &schedule->arms[i];
        /* An arm does not save up the time in which it was closed. */
        arm->pass = MAX(arm->pass, schedule->pass);
        if (!arm->is_closed && (chosen == schedule->count || arm->pass < schedule->arms[chosen].pass)) {
            chosen = i;
        }
    }
    g_assert(chosen < schedule->count);
    schedule->pass = schedule->arms[chosen].pass;
    return chosen;
}

static double share_of(const Schedule *schedule, const Arm *arm)
{
    double gain = 0;
    double seconds = 0;
    for (const Arm *other = schedule->arms; other < schedule->arms + schedule->count; other++) {
        gain += other->is_closed ? 0 : other->gain;
        seconds += other->is_closed ? 0 : other->seconds;
    }
    if (schedule->max_lead <= 0 || gain <= 0 || seconds <= 0) {
        return arm->weight * (FLOOR + 1);
    }
    double prior_s = PRIOR * seconds / schedule->count;
    double lead = (arm->gain * seconds / gain + prior_s) / (arm->seconds + prior_s);
    return arm->weight * (FLOOR + MIN(lead, schedule->max_lead));
}

void schedule_charge(Schedule *schedule, guint arm, double seconds)
{
    Arm *charged = &schedule->arms[arm];
    charged->total_seconds += seconds;
    charged->seconds += seconds;
    charged->pass += seconds / share_of(schedule, charged);
    double kept = exp(-seconds / MAX(MEMORY * charged->total_seconds, SHORTEST_MEMORY_S));
    charged->gain *= kept;
    charged->seconds *= kept;
}

void schedule_reward(Schedule *schedule, guint arm, double gain)
{
    schedule->arms[arm].gain += gain;
}

double schedule_rate(const Schedule *schedule, guint arm)
{
    const Arm *asked = &schedule->arms[arm];
    return asked->seconds > 0 ? asked->gain / asked->seconds : INFINITY;
}
