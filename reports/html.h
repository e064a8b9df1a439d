/* The database as one self-contained HTML page. The page's own files are in reports/html/. */
#pragma once

#include "db/store.h"

char *html_report(Store *store, GError **error);

/* The build joins reports/html/ into this. */
extern const unsigned char html_template[];
