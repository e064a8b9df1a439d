/*
 * The lane's side of an external engine. The engine keeps the map and the corpus, and chooses what to mutate.
 * Its mutator and its harness pass their work to the lane, which has the steering and the guarded workers.
 */
#pragma once

#include "fuzz/campaign.h"

typedef enum {
    RELAY_DONE,     /* the lane has had its share of runs */
    RELAY_DESERTED, /* the engine has gone */
    RELAY_FAILED,   /* *error is set */
} RelayEnd;

/* Answers the requests of fuzz/wire.h. */
RelayEnd relay_serve(const Shift *shift, int socket, GError **error);
