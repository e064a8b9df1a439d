/*
 * Which llc flags may come from data: a RUN line, a log or a database. Others could load a plugin, start a
 * program or write a file, and are taken only from the command line and from profiles.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `flag`, as -name or -name=value, only steers code generation, or has been trusted. */
bool flags_is_allowed(const char *flag);
/* Allows, in this process, a flag that the user has typed. */
void flags_trust(const char *flag);
/* Says on stderr that `origin` has a flag that is left out. Once for each origin and flag. */
void flags_note_left_out(const char *origin, const char *flag);
