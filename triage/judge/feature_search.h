/* Finds, by trying, another CPU or added features with which a program compiles. */
#pragma once

#include "codegen/compiler.h"

typedef enum {
    SEARCH_NEWEST, /* only the newest CPUs are tried, unless one of them compiles it */
    SEARCH_USUAL,  /* a CPU of each generation, and each feature */
    SEARCH_EVERY,  /* every CPU as well */
} SearchEffort;

/* The nearest target on which `ir` compiles, searching from the request's, on which it does not. */
bool feature_search_find(const Request *request, const char *ir, SearchEffort effort, Target *found);
/*
 * The oldest CPU, with the lowest version feature (PTX), on which `ir` compiles, as it does on the request's.
 * LLVM may know less than the hardware demands: *is_confirmed tells whether the target's validator agrees.
 */
Target feature_search_find_oldest(const Request *working, const char *ir, bool *is_confirmed);
/* The flags of `found` that differ from those of `target`. */
GStrv feature_search_flags(const Target *target, const Target *found);
