/* An outside llc in the place of a library: one process for each job. */
#pragma once

#include "codegen/job.h"

typedef struct {
    const char *path;
    Limits limits;
} Llc;

/* The program's path, or NULL if there is no such program. */
char *llc_find(const char *choice, GError **error);
/* What it prints for one option, such as --version. */
char *llc_ask(const Llc *llc, const char *option, GError **error);
/* From what --version prints, as -march takes them. */
GStrv llc_architectures(const char *banner);

/*
 * Does what one of module.h's jobs would do. Any other job needs the C API, and gives KIND_INVALID. NULL if
 * the program cannot be run.
 */
Outcome *llc_run(const Llc *llc, const Target *target, JobFunction job, const json_t *arguments,
                 GBytes *input, GError **error);
