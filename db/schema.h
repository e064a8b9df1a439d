/* The schema, as the steps that build it. */
#pragma once

#include <stddef.h>

#define SCHEMA_APPLICATION_ID 0x6973656c /* "isel" */

/* Step N takes a database from version N to N + 1. A released step never changes: add another. */
extern const char *const schema_steps[];
extern const size_t schema_version;
