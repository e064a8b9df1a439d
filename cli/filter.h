/* The options that choose among findings. */
#pragma once

#include "db/finding.h"
#include "db/store.h"

/* Ends with a null entry. */
extern const GOptionEntry filter_entries[];

/* The findings of the database that pass the filters, ranked. */
GPtrArray *filter_load_findings(Store *store, GError **error);
/* Whether particular verdicts, kinds, operations or states were asked for, which are not to be folded. */
bool filter_is_specific(void);
bool filter_names_cause(void);
bool filter_is_given(void);
