/* Reads an Outcome's backtrace, which has a line `#N LIBRARY+OFFSET [FUNCTION]` for each frame. */
#pragma once

/* The innermost function that has a name, without its parameters; or NULL. `backtrace` may be NULL. */
char *frames_first_name(const char *backtrace);
/* The offsets of the innermost three: enough to tell apart the callers of a small helper. */
char *frames_path(const char *backtrace);
/* Without the pass manager's frames, and without parameter lists. */
char *frames_abridge(const char *backtrace);
