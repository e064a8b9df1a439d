/* What a compilation reached, as numbered features. Each source of coverage has a range of them. */
#pragma once

#include "codegen/target/target.h"

#include <llvm-c/Types.h>

/* In the order of their ranges. */
typedef enum {
    SOURCE_MATCHER,
    SOURCE_OPCODES,
    SOURCE_BLOCKS,
    SOURCE_COUNT,
} CoverageSourceId;

#define COVERAGE_OPCODES (1U << 23) /* where that range starts */
#define COVERAGE_BLOCKS (COVERAGE_OPCODES + (1U << 16))
#define COVERAGE_FEATURES (COVERAGE_BLOCKS + (1U << 25))

typedef struct {
    guint32 feature;
    guint32 function; /* which of the module's definitions reached it first, counting from 0 */
    guint32 line;     /* the instruction in it that did, counting from 1; 0 if that is not known */
} CoverageHit;

CoverageSourceId coverage_source_of(guint32 feature);
const char *coverage_source_name(CoverageSourceId source);
/* What it counts: "positions". */
const char *coverage_source_unit(CoverageSourceId source);

/* In a helper. `exercise` compiles a small module. Returns, for each source, null or why it cannot report. */
json_t *coverage_attach(const Target *target, void (*exercise)(const Target *target, bool is_measured));
/*
 * In a worker, around one compilation. Each feature is appended to `destination` as a CoverageHit when it is
 * first reached. With a NULL module nothing is recorded.
 */
void coverage_begin(LLVMModuleRef module, GString *destination);
void coverage_end(const char *assembly, size_t size);

/* One way of telling what a compilation reached. coverage.c lists them. */
typedef struct {
    const char *name;
    const char *unit; /* what it counts, as in a campaign's summary */
    guint32 first;    /* of its features. They are stored, so a range never moves */
    /* In the helper. `exercise` compiles a small module. Returns NULL, or why it cannot report. May be NULL.
     */
    const char *(*attach)(const Target *target, void (*exercise)(const Target *target, bool is_measured));
    /* Around one compilation. Either may be NULL. */
    void (*begin)(LLVMModuleRef module);
    void (*end)(const char *assembly, size_t size);
} CoverageSource;

/* A byte for each position and opcode, which the source sets when it first reports that one in a compilation.
 */
extern guint8 coverage_seen[COVERAGE_BLOCKS];
bool coverage_is_recording(void);
void coverage_report(CoverageHit hit);
/* Which of the module's definitions the running pass works on; 0 if none. */
guint32 coverage_current_function(void);
/* Their names, in order. */
extern GPtrArray *coverage_function_names;
