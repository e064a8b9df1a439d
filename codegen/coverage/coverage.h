/*
 * What a compilation reached, as numbered features. Those below COVERAGE_MATCHER are positions in the matcher
 * table. The rest are the kinds of machine instruction emitted, a signal that every selector and host gives.
 */
#pragma once

#include "codegen/coverage/matcher.h"
#include "codegen/llvm.h"
#include "codegen/target/target.h"

#define COVERAGE_MATCHER MATCHER_POSITIONS
#define COVERAGE_FEATURES (COVERAGE_MATCHER + (1u << 16))

typedef struct {
    guint32 feature;
    guint32 function; /* which of the module's definitions reached it first, counting from 0 */
    guint32 line;     /* the instruction in it that did, counting from 1; 0 if that is not known */
} CoverageHit;

/* In a helper: places the probe. Returns NULL, or why only instructions will be counted. */
const char *coverage_install(const Target *target);

/*
 * In a worker, around one compilation. Each feature is appended to `destination` as a CoverageHit when it is
 * first reached. With a NULL module nothing is recorded.
 */
void coverage_begin(LLVMModuleRef module, GString *destination);
void coverage_end(const char *assembly, size_t size);
