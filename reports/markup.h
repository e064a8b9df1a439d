/* Text from anywhere as Markdown that stays text, notifies nobody, and has a bounded length. */
#pragma once

#include <glib.h>

/* A fenced block of at most `limit` bytes. What does not fit is cut off, with a line that says so. */
void markup_block(GString *out, const char *language, const char *text, size_t limit);
/* These two take the first 500 characters. */
void markup_code(GString *out, const char *text);
/* What stands between backticks stays code, and each @name and #123 becomes code. */
void markup_prose(GString *out, const char *text);
