/* Shares time among arms. Each has a standing share by its weight, and more for as long as it pays. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double weight;
    bool is_closed; /* it has nothing to do for now */
    double gain;    /* this and the next decay */
    double seconds;
    double total_seconds;
    double pass; /* its time over its share: the arm with the least goes next */
} Arm;

typedef struct {
    Arm *arms;
    guint count;
    double
        max_lead; /* how many times the average rate an arm is believed to pay, at most; 0 for fixed shares */
    double pass;  /* of the arm that was chosen last */
} Schedule;

/* Each arm starts with a weight of 1. */
Schedule schedule_new(guint count, double max_lead);
void schedule_clear(Schedule *schedule);

/* One arm at least must be open. */
guint schedule_choose(Schedule *schedule);
void schedule_charge(Schedule *schedule, guint arm, double seconds);
void schedule_reward(Schedule *schedule, guint arm, double gain);
/* What the arm has lately paid in a second. */
double schedule_rate(const Schedule *schedule, guint arm);
