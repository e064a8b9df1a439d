/* Carries a witness's values over to a function that was reduced from the one that failed. */
#pragma once

#include "base/json.h"
#include "values/reference/datum.h"

typedef struct Guide Guide;

/* Without a witness it has no attempts. */
Guide *guide_new(const json_t *witness);
void guide_free(Guide *guide);

unsigned guide_attempt_count(const Guide *guide);
void guide_start(Guide *guide, unsigned attempt);
/* Makes exact those lanes of the input for which this attempt has a value. */
void guide_fill(Guide *guide, Datum *input, guint64 random);

/* [{name, type, value}], from an array of Datum. */
json_t *guide_list(const GPtrArray *data);
