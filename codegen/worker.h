/*
 * The far side of a Compiler. A helper process loads one library with one set of flags, and keeps one forked
 * worker alive, which runs jobs until it dies or has grown. All are forks of this program, so a job is simply
 * a function, and any layer may define one.
 */
#pragma once

#include "codegen/guard.h"
#include "codegen/target/target.h"

typedef struct {
    const Target *target; /* NULL if the job was given none */
    const json_t *arguments;
    const char *input; /* NUL-terminated */
    size_t input_size;
    json_t *result; /* an empty object to fill */
    GString *output;
    json_t *progress; /* an empty array to fill. It and the output outlive an error, but not a crash */
} Job;

typedef void (*JobFunction)(Job *job);

/* Ends the job with an outcome that the job itself has found. The caller still returns. */
void job_fail(Job *job, FailureKind kind, const char *message);

typedef struct {
    const char *library;
    char *const *flags;
    const Target *probe_target; /* set to measure coverage: a target with which to test the probe */
} HelperPlan;

/*
 * The body of a helper process; `plan` is a HelperPlan. It first sends {error} or {log, probe}, then answers
 * each request once. If it loses step with its worker it exits, and the caller starts another.
 */
void worker_run_helper(int socket, void *plan);
