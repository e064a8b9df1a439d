/* Lists of attributes: a function's prefix or suffix, a declaration's, a call's, or the body of a group. */
#pragma once

#include "ir/entity.h"

/* Start from {0}: `for (Attribute a = {0}; attributes_next(list, &a);)`. */
typedef struct {
    const char *start; /* in the list */
    size_t length;
    const char *key;   /* without quotes: "nounwind", "memory(none)", "target-cpu", "#0". Interned */
    const char *value; /* "" if it has none. Interned */
} Attribute;

bool attributes_next(const char *list, Attribute *attribute);
/* The value for `key` in the list or in a group that it names, or NULL. */
const char *attributes_find(Scope *scope, const char *list, const char *key);
/* The group that the list names, such as "#0", or NULL. */
const char *attributes_group_of(const char *list);
/* The calling convention in a function's prefix, if it is a kernel's; or NULL. */
const char *attributes_kernel_convention(const char *prefix);
