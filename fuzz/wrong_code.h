/* A campaign's search for wrong code: each operation alone, and functions that are written to be run. */
#pragma once

#include "fuzz/engine.h"
#include "fuzz/recheck.h"

typedef struct WrongCodeSearch WrongCodeSearch;

/* The callback hears of wrong code, and of what fails to compile. */
WrongCodeSearch *wrong_code_new(const Instance *instance, FailureCallback on_failure, void *context);
void wrong_code_free(WrongCodeSearch *search);

/* Tries one batch, and returns how many programs it had: at most `limit`, and 0 if the variant has no
 * executor. */
guint wrong_code_step(WrongCodeSearch *search, const RunConfig *config, guint limit);
