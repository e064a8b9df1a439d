/* What a compiler's log tells of a failure, for those who have the log and no IR. */
#pragma once

#include "codegen/outcome.h"
#include "codegen/target/target.h"

typedef struct {
    Outcome *outcome;
    /* The node, opcode, intrinsic or routine that the error names ("fpow", "llvm.nvvm.barrier0"), or NULL. */
    char *subject;
    GPtrArray *types; /* of Type: those that the error's value types may stand for */
    Target target;    /* as far as the command line in the log says; not settled */
    char *llvm;       /* the major version that printed it, or NULL */
} LogError;

typedef enum {
    LIKENESS_NONE,
    LIKENESS_OTHER_TYPES, /* a like error, on other types */
    LIKENESS_SAME_TYPES,
    LIKENESS_SAME_ERROR,    /* its words, address spaces and orderings agree too */
    LIKENESS_SAME_WORDS,    /* and so do the node's constants */
    LIKENESS_SAME_OPERANDS, /* and so do the types of the node's operands */
} Likeness;

/* Reads the output of llc, clang, rustc or Julia. NULL if it holds no failure of a back end. */
LogError *log_error_read(const char *log);
void log_error_free(LogError *logged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogError, log_error_free)

Likeness log_error_likeness(const LogError *logged, const Outcome *outcome);
