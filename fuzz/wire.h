/*
 * What a harness or a mutator asks of its server, over a channel:
 *
 *   {ask: "mutate", size, limit}, a parent of `size` bytes and then a donor  ->  {}, a new input
 *   {ask: "run"}, an input  ->  {ending: a FailureKind}, an array of guint32 slots of the map
 */
#pragma once

#include <glib.h>

/* In a campaign this variable holds the descriptor of a socket to the lane. */
#define WIRE_LANE_VARIABLE "TRIAGE_LANE_SOCKET"

enum {
    WIRE_MAP_BITS = 18,
    WIRE_MAP_SIZE = 1 << WIRE_MAP_BITS,
    WIRE_MAX_INPUT = 1 << 16,
};

/* An engine's map is far smaller than the range of coverage features. */
static inline guint32 wire_slot(guint arena, guint32 feature)
{
    return (guint32)((((guint64)arena << 32 | feature) * 0x9E3779B97F4A7C15U) >> (64 - WIRE_MAP_BITS));
}
