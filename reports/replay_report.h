/* What `triage replay` found, as text, JSON and JUnit XML. Lists are arrays of ReplayResult. */
#pragma once

#include "codegen/outcome.h"

typedef enum {
    REPLAY_SAME,
    REPLAY_FIXED,
    REPLAY_CHANGED,
    REPLAY_REGRESSED,
    REPLAY_NEW,     /* the file expects nothing of this LLVM, or of an older one */
    REPLAY_SKIPPED, /* this LLVM lacks its target, CPU or syntax */
    REPLAY_ERROR,
    REPLAY_STATUS_COUNT,
} ReplayStatus;

typedef struct {
    char *path;
    char *label; /* of the LLVM */
    ReplayStatus status;
    char *expected; /* these three may be NULL */
    char *actual;
    char *reason; /* for skipping, or of the error */
    double seconds;
    char *llvm;        /* the version */
    FailureKind kind;  /* KIND_INVALID if it was skipped */
    char *baseline;    /* the label of the older LLVM whose expectation stands in; or NULL */
    char *log;         /* the error in full; may be NULL */
    const char *build; /* tells its LLVM from the others of the run; interned */
    bool fails_run;
} ReplayResult;

void replay_result_free(ReplayResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReplayResult, replay_result_free)

const char *replay_status_name(ReplayStatus status);
/* A line for each result that is not as expected, and the totals. */
char *replay_report_text(const GPtrArray *results);
/* A line for each file that says where it fails and where it compiles. */
char *replay_report_versions(const GPtrArray *results);
json_t *replay_report_json(const GPtrArray *results);
char *replay_report_junit(const GPtrArray *results);
