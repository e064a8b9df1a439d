/* A user's module on one LLVM or several: what fails, and on which of them. */
#pragma once

#include "db/store.h"
#include "triage/check/diagnose.h"

typedef struct {
    const GPtrArray *compilers;
    const Target *chosen; /* as for source_choose_target() */
    const char *oracles;  /* as for source_request() */
    Store *store;         /* may be NULL */
    const char *campaign;
    /* The options that make `triage lower` choose the same LLVM and target. */
    char *(*spell_options)(const void *context, const Compiler *compiler, const Source *source);
    const void *context;
} CheckPlan;

/*
 * An array of Diagnosis, each from the newest LLVM that has it. Adds to `remarks` what the user should know
 * besides. An LLVM that cannot take the module is a remark, unless none can.
 */
GPtrArray *check_module(const CheckPlan *plan, Source *source, GPtrArray *remarks, GError **error);
