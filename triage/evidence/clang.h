/* Tries to get a case's failure from C, with the installed clang. */
#pragma once

#include "db/finding.h"

/* {version, source, command, message} if clang fails in the same way; else NULL. */
json_t *clang_reproduce(const Case *one);
