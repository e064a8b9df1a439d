/* Users' files. The path "-" is standard input or output. */
#pragma once

#include "base/error.h"

#define FILE_LIMIT_MB 256

bool file_is_bitcode(const char *bytes);
/* Bitcode as it is; text without its BOM and with LF for CRLF. A NUL follows, which the size omits. */
GBytes *file_read(const char *path, GError **error);
char *file_read_text(const char *path, GError **error);
/* False with errno set. Files are written through output.h. */
bool file_write_all(int fd, const char *bytes, size_t size);
/* Whatever the letter case. */
bool file_has_suffix(const char *path, const char *suffix);

/* The files among `paths`, and the .ll and .bc files under the folders among them, sorted within each folder.
 * Links are followed, and a folder is visited once. */
GStrv file_find_modules(char *const *paths, GError **error);
