/* Runs one check over its inputs. */
#pragma once

#include "triage/values/check.h"
#include "triage/values/values.h"

typedef enum {
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_FAILED,
} Status;

typedef struct {
    Status status;
    bool exhaustive;
    uint64_t input_count, wrong_count;
    double worst_ulps; /* infinite if a result that had to be exact was not */
    char detail[768];  /* the worst input, or why there was none */
} Measurement;

/* OUT is at every moment what should be reported if the process were to die. */
void measure(const Check *check, const ValuesOptions *options, Measurement *out);
