/* The standard streams, made safe for text that came from other people's files. */
#pragma once

/*
 * From here on, control characters written to stdout or stderr, except newline and tab, are spelt as in JSON:
 * \u001b. A stream that is closed stays unwritable, and if stdout could not be written the exit status is 2.
 */
void terminal_guard_streams(void);
