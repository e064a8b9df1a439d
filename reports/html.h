/* The database as one self-contained HTML page. The page's own files are in reports/html/. */
#pragma once

#include "db/store.h"

/* `findings` are all of the store's, ranked. */
char *html_report(Store *store, const GPtrArray *findings, GError **error);

/* The build joins reports/html/ into this. */
extern const unsigned char html_template[];
