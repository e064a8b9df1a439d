/* A sweep's rows as a table, and against those of an earlier sweep. */
#pragma once

#include "base/json.h"

#include <stdbool.h>

/* One line for each operation and verdict. Unless `shows_all`, only bugs and gaps get one. */
char *matrix_text(const json_t *rows, bool shows_all);

typedef struct {
    unsigned compared;
    unsigned changed; /* forms that end otherwise, or are gone */
    unsigned added;
    GString *text; /* a line for each change */
} MatrixChanges;

/* Forms are matched by target name and text. The caller frees the text. */
MatrixChanges matrix_compare(const json_t *baseline, const json_t *rows);
