/* A finding as a bug report for LLVM's tracker. */
#pragma once

#include "db/finding.h"

/* `is_fuzzed` is false for a finding that came from a user's own module. */
char *markdown_report(const Finding *finding, bool is_fuzzed);
