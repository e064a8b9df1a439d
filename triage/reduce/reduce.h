/*
 * Makes a failing program small. A step is kept only if the failure stays the same, as outcome.h
 * defines it. It brings in no undef, poison or null, and never changes the triple, the CPU or the selector.
 */
#pragma once

#include "triage/failure.h"

typedef struct {
    unsigned max_attempts; /* 0 for no limit */
    bool reduces_flags;

    bool doubts_heap; /* a crash counts as flaky unless it also happens on a zeroed heap */
    bool is_wary;     /* each attempt gets a fresh worker */
} ReduceOptions;

/* Shortens long vectors and tables, which make every compilation slow. reduce() starts with this. */
void reduce_large_parts(Failure *failure);
/* For a judged failure. A GPU keeps its CPU, and an operation that may need them its features. */
void reduce_flags_and_cpu(Failure *failure);
/* Names are kept, so the result can be traced to the input. Call isolate_culprit() first: it is much faster.
 */
void reduce(Failure *failure, ReduceOptions options);
