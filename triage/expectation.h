/*
 * What a corpus file expects of each LLVM, in comment lines:
 *
 *   ; EXPECT 22: cannot-select: Cannot select: fpow
 *   ; EXPECT 19: ok
 */
#pragma once

#include "codegen/outcome.h"

/* "ok", or the kind and the normalized message. */
char *expectation_of(FailureKind kind, const char *signature);
/* NULL if the text has none for that label. */
char *expectation_find(const char *text, const char *label);
/* The text with that label's line set. Its line endings and a BOM are kept. */
char *expectation_set(const char *text, const char *label, const char *expectation);
