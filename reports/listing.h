/* Ranked findings as tables for a terminal. */
#pragma once

#include "db/cause.h"

typedef enum {
    LISTING_ALL,
    LISTING_SHORT,   /* bugs and gaps; of those with a low priority, only enough to fill a screen */
    LISTING_SUMMARY, /* one screen */
} ListingLength;

/* A row for each cause, with the reasons for those of high priority. What is left out is counted. */
char *listing_causes(const GPtrArray *findings, ListingLength length);
/* A row for each finding. Unless `shows_all`, only bugs, gaps, regressions and what has returned. */
char *listing_findings(const GPtrArray *findings, bool shows_all);
/* "3 bug, 1 gap" */
char *listing_totals(const GPtrArray *findings);
