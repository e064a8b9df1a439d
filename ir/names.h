/* Before a module is edited as text: makes each %name mean one thing, and frees names from their numbers. */
#pragma once

#include <glib.h>

/* "n.", or something longer if the text has names that begin so. Interned. */
const char *names_choose_stem(const char *text);
/*
 * Rewrites statements, each a whole top-level entity, function header, label or instruction. Numbered names
 * must run without gaps, which no edit would keep, so %7 becomes %n.7. A type that shares its name with a
 * value, or with one that an edit may make, becomes %type.N.
 */
void names_disambiguate(GPtrArray *statements, const char *stem);
