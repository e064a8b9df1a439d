/* Finds the libLLVM that the user means. */
#pragma once

#include "base/error.h"

/* Paths of the installed libraries from LLVM 15 on, one for each major version, oldest first. */
GStrv library_installed(void);

/* `choice` is a major version, the path of a library or of a folder that holds one, or NULL for the newest.
 */
char *library_find(const char *choice, GError **error);
