/* Progress on stderr: one live line on a terminal, and a plain line now and then in a log. */
#pragma once

#include <glib.h>

G_GNUC_PRINTF(1, 2) void progress_update(const char *format, ...);
/* A line that stays. */
G_GNUC_PRINTF(1, 2) void progress_announce(const char *format, ...);
/* Clears the live line. */
void progress_finish(void);
/* A line for whoever tunes the search, if TRIAGE_TRACE is set. Any process may call it. */
G_GNUC_PRINTF(1, 2) void progress_trace(const char *format, ...);
