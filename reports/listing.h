/* Findings as a table for a terminal. */
#pragma once

#include "db/finding.h"

/* With `folds`, those that are neither `bug` nor `gap` are only counted. At most `limit` rows, unless that is
 * 0. */
char *listing_text(const GPtrArray *findings, bool folds, unsigned limit);
/* "3 bug, 10 gap" */
char *listing_totals(const GPtrArray *findings);
