/* A temporary folder that is removed however this process ends, even by SIGKILL. */
#pragma once

#include "base/process.h"

typedef struct {
    char *path; /* NULL until it is opened */
    Process janitor;
} Scratch;

bool scratch_open(Scratch *scratch, GError **error);
/* Returns once the folder is gone. */
void scratch_clear(Scratch *scratch);
