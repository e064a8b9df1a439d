/*
 * What a corpus file expects of each LLVM, in comment lines:
 *
 *   ; EXPECT 22: cannot-select: Cannot select: fpow
 *   ; EXPECT 19: ok || hang
 */
#pragma once

#include "base/error.h"
#include "codegen/outcome.h"

typedef struct {
    char *label;
    char *text;
    unsigned line;
    size_t start; /* of `text` in the file */
} Expectation;

/* "ok", or the kind and the normalized message. */
char *expectation_of(FailureKind kind, const char *signature);
bool expectation_check_label(const char *label, GError **error);

/* An array of Expectation. A line that is misspelt or repeats a label is an error, which `path` is for. */
GArray *expectations_read(const char *text, const char *path, GError **error);
const Expectation *expectations_find(const GArray *expectations, const char *label);
/* That of the newest LLVM up to `major`, leaving out other forks than the one that `label` names. Or NULL. */
const Expectation *expectations_find_older(const GArray *expectations, const char *label, int major);
/* Whether one of the results that `expected` allows is `actual`. */
bool expectation_allows(const char *expected, const char *actual);
/* The text, from which `expectations` were read, with that label's line set. Line endings and a BOM are kept.
 */
char *expectations_set(const GArray *expectations, const char *text, const char *label, const char *expected);
