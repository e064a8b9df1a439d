/* A subcommand is one file that defines a Command, and one row in main.c. */
#pragma once

#include "cli/options.h"

typedef enum {
    EXIT_DONE,
    EXIT_DOES_NOT_HOLD, /* the thing that was checked */
    EXIT_ERROR,         /* with the GError set */
} ExitStatus;

typedef struct {
    const char *name;
    const char *operands; /* as in the usage line */
    unsigned least_operands;
    unsigned most_operands;
    const char *summary;
    const char *details; /* ends with an example */
    OptionGroups groups;
    const GOptionEntry *entries; /* may be NULL */
    ExitStatus (*run)(Options *options, GError **error);
} Command;

/* Sets *error and is EXIT_ERROR. */
#define command_fail(error, ...) (g_set_error(error, TRIAGE_ERROR, ERROR_FAILED, __VA_ARGS__), EXIT_ERROR)
