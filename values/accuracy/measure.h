/* Runs one check over its inputs. */
#pragma once

#include "values/accuracy/kernel.h"
#include "values/accuracy/values.h"

enum {
    PATIENCE_S = 120 /* for one compilation or one batch of inputs */
};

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

/* Adds one kernel's errors to TOTAL. ORIGINAL is NULL if the operation has a reference. */
void measure_kernel(const Check *check, const char *variant, const Kernel *kernel, const Kernel *original,
                    const ValuesOptions *options, Measurement *total);
/* Replaces OUT by a status and its reason, with no inputs. */
void measure_conclude(Measurement *out, Status status, const char *detail);
