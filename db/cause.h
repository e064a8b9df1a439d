/* A cause: the findings that one patch would fix. */
#pragma once

#include "db/finding.h"

/* It borrows its findings, and through them its id and title. */
typedef struct {
    const char *id;
    const char *title;
    const Finding *lead; /* the first, which has the best example and gives the rank and the state */
    GPtrArray *findings;
} Cause;

/* An array of Cause, from ranked findings and in their order. */
GPtrArray *causes_of(const GPtrArray *findings);

/* Those of the findings whose cause has come back, or has none but `news` among `all`. It borrows them. */
GPtrArray *causes_keep_new(const GPtrArray *news, const GPtrArray *all);

typedef struct {
    GPtrArray *operations; /* distinct and borrowed, the lead's first; likewise the others */
    GPtrArray *types;
    GPtrArray *targets;
    gint64 count; /* of occurrences */
} Extent;

Extent cause_extent(const Cause *cause);
Extent finding_extent(const Finding *finding);
void extent_clear(Extent *extent);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extent, extent_clear)

/* A case's title as that of the findings' cause: among several back ends, under the code that they share. */
char *cause_retitle(const GPtrArray *findings, const Case *one);
