/*
 * The -j processes of a command, called lanes. A lane runs plain blocking code with compilers of its own and
 * reports events to the parent, which alone owns the database and may pass an event on to the other lanes.
 */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef struct Lane Lane;

typedef struct {
    unsigned lanes;
    void *context;
    /* Runs in each lane. One that is killed is started again, and sees the parent's state of that time. */
    bool (*work)(Lane *lane, void *context, GError **error);
    /* Runs in the parent for each event. Setting *share passes it on. Returning false stops the pool. */
    bool (*on_event)(const json_t *event, bool *share, void *context, GError **error);
    /* Runs in the parent several times a second, if set. Setting *stop ends the lanes where they are. */
    bool (*on_tick)(bool *stop, void *context, GError **error);
} PoolPlan;

/* Returns when all lanes are done, on an error, or on an interrupt. No lane is left running. */
bool pool_run(const PoolPlan *plan, GError **error);

unsigned lane_index(const Lane *lane);
/* How often this lane was started before. */
unsigned lane_restarts(const Lane *lane);
/* Takes over `event`, an object. */
void lane_report(Lane *lane, json_t *event);
/* The next event that another lane shared, or NULL. */
json_t *lane_poll(Lane *lane);
/* Each call, from any lane, gets the next of 0, 1, 2, ...: a way to share out a list of work. */
unsigned lane_take_ticket(Lane *lane);
