/* How a harness or a mutator is set up: by the environment, since its command line belongs to the engine. */
#pragma once

#include "generator/catalogue/catalogue.h"

/* The socket to the lane in a campaign; otherwise -1. */
int setup_lane(void);

/* Opens TRIAGE_LLVM, and checks TRIAGE_TARGET against it. */
Compiler *setup_compiler(Target *target, GError **error);
/* From the file TRIAGE_CATALOGUE if that exists. Otherwise from the compiler, and the file is written. */
Catalogue *setup_catalogue(GError **error);

G_NORETURN void setup_quit(const char *why);
