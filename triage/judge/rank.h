/* What a maintainer would fix first, and why. docs/filing.md has the evidence and its weights. */
#pragma once

#include "db/cause.h"
#include "db/store.h"

/* Higher is worse. */
int rank_case(const Case *one);
bool rank_is_high(int score);
/* Whether further evidence could bring the case to the top. */
bool rank_is_promising(int score);

/* Every finding, with its rank and the title of its cause, the worst first. */
GPtrArray *rank_load(Store *store, GError **error);
/* The same for one cause, by its id or a finding's. Sets *finding to the one that `id` names, or to NULL. */
GPtrArray *rank_load_cause(Store *store, const char *id, Finding **finding, GError **error);
