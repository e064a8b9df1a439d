/* The options that choose among findings. */
#pragma once

#include "cli/options.h"
#include "db/finding.h"

/* Ends with a null entry. */
extern const GOptionEntry filter_entries[];

/* The findings of the database that pass the filters, as an array of Finding. */
GPtrArray *filter_load_findings(Store *store, GError **error);
/* Whether the user asked for particular verdicts, operations or states, which then are not to be folded away.
 */
bool filter_is_specific(void);
