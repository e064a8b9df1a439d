/* Looks in the catalogue for the one operation that gives the error of a log. */
#pragma once

#include "generator/catalogue.h"
#include "triage/clue.h"
#include "triage/failure.h"

/*
 * A failure with the clue's error and types, confirmed in a fresh process. Where there is none, or the error
 * fits several operations, it fails with ERROR_UNAVAILABLE and says what is lacking.
 */
Failure *recreate(const Clue *clue, Compiler *compiler, const Target *target, Catalogue *catalogue,
                  GError **error);
