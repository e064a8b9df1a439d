/* Work for a worker. Workers are forks of this program, so a job is simply a function, and any layer may
 * define one. */
#pragma once

#include "codegen/outcome.h"
#include "codegen/target/target.h"

typedef struct {
    unsigned timeout_ms; /* of CPU time, so that a busy machine does not make hangs */
    unsigned memory_mb;
    unsigned function_timeout_ms; /* spent on one function at a stretch; 0 for no such limit */
    unsigned full_timeout_ms;     /* where `timeout_ms` has been cut short: the limit that confirms a hang */
    unsigned pass_limit;          /* 0, or 1 + how many of LLVM's optional passes may run */
} Limits;

typedef struct {
    const Target *target; /* NULL if the job was given none */
    const json_t *arguments;
    const char *input; /* NUL-terminated */
    size_t input_size;
    json_t *result; /* an empty object to fill */
    GString *output;
    json_t *progress;   /* an empty array to fill. It and the output outlive an error, but not a crash */
    bool spoils_worker; /* the job sets it if no other may follow it in the same process */
} Job;

typedef void (*JobFunction)(Job *job);

/* Ends the job with an outcome that the job itself has found. The caller still returns. */
static inline void job_fail(Job *job, FailureKind kind, const char *message)
{
    json_object_set_new(job->result, "failure", json_pack("[s, o]", kind_name(kind), json_text(message)));
}
