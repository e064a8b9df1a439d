/*
 * Adds cases to a corpus folder that people also edit. The folder's file `.exported` lists what has ever been
 * added, so that a case which was edited, renamed or deleted does not come back.
 */
#pragma once

#include "db/finding.h"

typedef struct Export Export;

typedef struct {
    unsigned added;
    unsigned extended; /* by the expectation for another LLVM */
    unsigned known;
} ExportCounts;

/* Makes the folder if need be. `label` may be NULL, for that of each case's LLVM. */
Export *export_open(const char *folder, const char *label, GError **error);
/* `one` needs its id, title, LLVM, target, kind, signature and IR. `comment` opens a new file. */
bool export_add(Export *export, const Case *one, const char *comment, GError **error);
/* Saves the list and frees the export, also after an error. */
bool export_close(Export *export, ExportCounts *counts, GError **error);
