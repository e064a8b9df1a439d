/* The boundary between the checker's program and its module, which can be loaded only after libLLVM. */
#pragma once

#include <glib.h>

typedef struct {
    char *operations;    /* comma-separated patterns; NULL for all */
    char *types;         /* likewise */
    gint64 random_count; /* per operation and type */
    int seed;
    gboolean all_floats;
    gboolean optimize;
    gboolean poison; /* check refinement on poison and undef operands, in place of accuracy */
    gboolean json;
} ValuesOptions;

/* Prints the report and says whether every check holds. Sets ERROR if it cannot run them. */
__attribute__((visibility("default"))) gboolean values_run(const ValuesOptions *options, GError **error);
