/*
 * What a harness or a mutator asks of its server, over a channel:
 *
 *   {ask: "mutate", size, limit}, a parent of `size` bytes and then a donor  ->  {}, a new input
 *   {ask: "run"}, an input  ->  {ending: a FailureKind}, an array of guint32 slots of the map
 */
#pragma once

#include <glib.h>

/* In a campaign this variable holds the descriptor of a socket to the lane. */
#define PROTOCOL_LANE_VARIABLE "TRIAGE_LANE_SOCKET"

enum {
    PROTOCOL_MAP_BITS = 20,
    PROTOCOL_MAP_SIZE = 1 << PROTOCOL_MAP_BITS,
    PROTOCOL_MAX_INPUT = 1 << 16,
};

/* An engine's map is far smaller than the range of coverage features. */
static inline guint32 protocol_slot(guint state, guint32 feature)
{
    return (guint32)((((guint64)state << 32 | feature) * 0x9E3779B97F4A7C15U) >> (64 - PROTOCOL_MAP_BITS));
}
