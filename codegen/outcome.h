/* How a compilation ended. The first error that the compiler reported is the one that counts. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

typedef enum {
    KIND_OK,
    KIND_INVALID, /* nothing was compiled: the IR does not parse or verify */
    KIND_CANNOT_SELECT,
    KIND_LEGALIZE,
    KIND_NO_LIBCALL,
    KIND_DIAGNOSTIC,
    KIND_FATAL,
    KIND_ASSERTION,
    KIND_SIGNAL,
    KIND_HANG,
    KIND_OUT_OF_MEMORY,
    KIND_BAD_OUTPUT,
    KIND_WRONG_CODE,
    KIND_COUNT,
} FailureKind;

#define ORACLE_COMPILE "compile"
/* The log of a rejection is the validator's command on this file, after a "$ ", and then what it printed. */
#define VALIDATOR_FILE "case.out"

typedef struct {
    FailureKind kind;
    char *message;      /* the first error's first line; "" if there is none */
    char *signature;    /* the message without types, names and numbers; for a signal or a hang, the pass */
    char *pass;         /* "" if unknown */
    char *function;     /* the one being compiled, as in the IR ("@f"); may be NULL */
    char *log;          /* the first error in full, or all that was printed if there was none */
    char *backtrace;    /* of a signal or an assertion in a fresh worker; may be NULL */
    guint64 site;       /* the faulting offset in the library; 0 if unknown */
    bool is_refusal;    /* LLVM calls it the user's error: llc would exit with 1, not crash */
    const char *oracle; /* the name of the one that saw it; static */
    json_t *witness;    /* of wrong code, as docs/reference.md describes it; else NULL */
    json_t *result;     /* what a job returned, if it ran to its end */
    json_t *progress;   /* what it had noted when it ended; may be NULL */
    GBytes *output;     /* what it had written; NUL-terminated */
} Outcome;

const char *kind_name(FailureKind kind);
/* KIND_COUNT if there is no such kind. */
FailureKind kind_from_name(const char *name);
bool kind_is_failure(FailureKind kind);
/* Whether it ends the worker. */
bool kind_is_crash(FailureKind kind);
/* Whether it comes with no message of LLVM's. */
bool kind_is_silent(FailureKind kind);

Outcome *outcome_new(FailureKind kind, const char *message);
/*
 * Reads what a compiler printed, in llc's words. If that holds no error, the outcome is of the kind `ending`
 * with the message `how`.
 */
Outcome *outcome_from_log(const char *log, FailureKind ending, const char *how);
/* Without the result, the progress and the output. */
Outcome *outcome_copy(const Outcome *outcome);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

Outcome *outcome_unknown_intrinsic(const char *name);
bool outcome_is_unknown_intrinsic(const Outcome *outcome);

/* What a verifier said before it gave up, normalized and for machine code with the opcode; or NULL. */
char *outcome_objection(const Outcome *outcome);

/*
 * What "the same failure" means, everywhere: oracle, kind, signature, objection, pass and site agree. A
 * finding is the failures of one culprit that agree in the part which outlasts a build of LLVM: kind and
 * signature.
 */
char *outcome_symptom(const Outcome *outcome);
bool outcome_same(const Outcome *a, const Outcome *b);
const char *outcome_text(const Outcome *outcome);
/* Whether the IR verifier has objected to what a pass left. */
bool outcome_is_broken_ir(const Outcome *outcome);
