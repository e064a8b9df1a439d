/* One function on its way through a comparison: its trials, its code, and what became of it. */
#pragma once

#include "values/excerpt.h"
#include "values/subject.h"
#include "values/wrapper.h"

typedef struct {
    const Function *function;
    unsigned serial; /* no other in the same run has it */
    Reference *reference;
    Drawing *drawing;
    GPtrArray *trials;
    Wrapper *wrapper;
    Excerpt *excerpt;
    char *routine;      /* the name of what the executor calls, with its sigil */
    char *wrapper_text; /* "" if it has none */
    guint piece;
    const char *last_pass; /* under a limit on passes: the last that ran on its piece. Interned */
    const char *executor;  /* its name */

    /* It has been dealt with once either of these is set. */
    const char *skipped; /* the reason; interned */
    Outcome *failure;
} Candidate;

/* Runs the reference and writes the code. It borrows the subject's programs. */
Candidate *candidate_new(const Subject *subject, const Function *function, unsigned serial,
                         const Executor *executor, const Rules *rules, unsigned inputs_each);
void candidate_free(Candidate *candidate);

/* The caller frees its blocks. */
Routine candidate_routine(const Candidate *candidate);
