/* Users' files. The path "-" is standard input or output. */
#pragma once

#include "codegen/error.h"

#define FILE_LIMIT_MB 256

bool file_is_bitcode(const char *bytes);
/* Bitcode as it is; text without its BOM and with LF for CRLF. A NUL follows, which the size omits. */
GBytes *file_read(const char *path, GError **error);
char *file_read_text(const char *path, GError **error);
/* A regular file is replaced whole or not at all. */
bool file_write(const char *path, const char *bytes, gssize size, GError **error);

/* The files among `paths`, and the .ll and .bc files under the folders among them, sorted within each folder.
 */
GStrv file_find_modules(char *const *paths, GError **error);
