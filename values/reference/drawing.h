/* The inputs that a function is tried on. Those of one attempt depend only on its number and on the function.
 */
#pragma once

#include "base/json.h"
#include "values/reference/datum.h"

typedef struct Drawing Drawing;

/* `constants` are the function's own, of Datum. `witness` may be NULL. */
Drawing *drawing_new(guint64 seed, const GPtrArray *constants, const json_t *witness);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

/* How many attempts, from the first on, take their values from the witness. */
unsigned drawing_guided_count(const Drawing *drawing);
void drawing_start(Drawing *drawing, unsigned attempt);
/* Gives the attempt's next input its lanes. */
void drawing_fill(Drawing *drawing, Datum *input);
