/*
 * The lane's side of an external engine. The engine keeps the map and the corpus, and chooses what to mutate.
 * Its mutator and its harness pass their work to the lane, which has the steering and the guarded workers.
 */
#pragma once

#include "fuzz/engine.h"

typedef enum {
    SERVER_DONE,     /* the lane has had its share of runs */
    SERVER_DESERTED, /* the engine has gone */
    SERVER_FAILED,   /* *error is set */
} ServerEnd;

/* Answers the requests of fuzz/engines/protocol.h. */
ServerEnd server_serve(const Instance *instance, int socket, GError **error);
