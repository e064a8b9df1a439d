/* Looks in the catalogue for the one operation that gives the error of a log. */
#pragma once

#include "generator/catalogue/catalogue.h"
#include "triage/failure.h"
#include "triage/log/log_error.h"

/*
 * A failure with the logged error and types, confirmed in a fresh process. Where there is none, or the
 * error fits several operations, it fails with ERROR_UNAVAILABLE and says what is lacking.
 */
Failure *recreate(const LogError *logged, Compiler *compiler, const Target *target, Catalogue *catalogue,
                  GError **error);
