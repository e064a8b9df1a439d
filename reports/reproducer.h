/* A finding's case in the forms in which LLVM's maintainers run it. */
#pragma once

#include "db/finding.h"

/* Opens the case in Compiler Explorer, on llc's trunk. NULL if the case is too long for a URL. */
char *reproducer_explorer_link(const Case *one);
/* A test for llvm/test/CodeGen, which fails until the case compiles. */
char *reproducer_lit_test(const Case *one);
/* What `lower` needs to cure wrong code, after a space: " --force frem". Otherwise "". */
char *reproducer_force_option(const Case *one);
