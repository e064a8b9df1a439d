/* Errors of the user or the system. A failure of the compiler under test is an Outcome instead. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TRIAGE_ERROR g_quark_from_static_string("isel-triage")

typedef enum {
    ERROR_FAILED,
    ERROR_UNAVAILABLE, /* this LLVM lacks the target, CPU, feature or flag */
    ERROR_UNCHECKED,   /* a check that was asked for could not be made */
} ErrorCode;

/* Sets *error and is false, for `return error_set(error, ...)`. */
#define error_set(error, ...) (g_set_error(error, TRIAGE_ERROR, ERROR_FAILED, __VA_ARGS__), false)
#define error_unavailable(error, ...)                                                                        \
    (g_set_error(error, TRIAGE_ERROR, ERROR_UNAVAILABLE, __VA_ARGS__), false)
