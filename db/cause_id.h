/* Which failures one patch would fix. It reads only what is stored, so that a migration needs no LLVM. */
#pragma once

#include "db/finding.h"

#define CAUSE_PREFIX "c-"

/* The prefix and ten hex digits, the same in every database. docs/reference.md has the rules. */
char *cause_id(const Case *one);
