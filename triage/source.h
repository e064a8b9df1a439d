/* A user's module, read through LLVM, and the target that it is meant for. */
#pragma once

#include "codegen/compiler.h"
#include "generator/program.h"

typedef struct {
    char *path; /* for messages */
    GBytes *bytes;
    Target target;
    char *text; /* as LLVM prints it, annotated; NULL until source_read() */
} Source;

/* Reads the file and nothing more. */
Source *source_open(const char *path, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/*
 * Settles the target: that of the file's first `; RUN: llc` line, else of its triple and function attributes,
 * with `chosen` laid over it. Fails with ERROR_UNAVAILABLE if this LLVM lacks it.
 */
bool source_choose_target(Source *source, Compiler *compiler, const Target *chosen, GError **error);
/* Parses and verifies it for its target, if it has one. Text that does not parse is ERROR_UNAVAILABLE. */
bool source_read(Source *source, Compiler *compiler, GError **error);
/* The limits are meant for small cases. These are for the whole source, and grow with it. */
Limits source_limits(const Source *source, Limits limits);
/* Opens, chooses the target and reads. */
Source *source_load(const char *path, Compiler *compiler, const Target *chosen, GError **error);
