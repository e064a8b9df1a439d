/* What `triage check` found in one module, as a compiler would print it and as JSON. */
#pragma once

#include "db/finding.h"

typedef struct {
    Case *one;
    json_t *locations;  /* [{function, file, line, column, symbol, inlined_at}]; never empty */
    GPtrArray *results; /* as in versions.h; empty unless several LLVMs were tried */
    char *options;      /* for `triage lower`, that choose the LLVM and the target; may be NULL */
    bool has_own_cpu;   /* the module's functions name a CPU, which beats llc's */
    bool was_run_alone; /* wrong code, at some place whose function could not be run */
} Diagnosis;

/* An empty array of Diagnosis. */
GPtrArray *diagnostics_new(void);
/* Takes over `one`. */
Diagnosis *diagnostics_add(GPtrArray *diagnoses, Case *one);
/* In the order of the source. */
void diagnostics_sort(GPtrArray *diagnoses);

char *diagnostics_text(const GPtrArray *diagnoses, const char *path);
/* One object for each finding and cure, with all the types on which it fails. */
json_t *diagnostics_json(const GPtrArray *diagnoses, const char *path);
