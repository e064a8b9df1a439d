#include "ir/attributes.h"

#include "base/text.h"
#include "ir/syntax.h"

static const char *intern_plain(const char *start, const char *end)
{
    g_autofree char *plain = syntax_unquote(start, end - start);
    return text_intern(plain);
}

bool attributes_next(const char *list, Attribute *attribute)
{
    const char *start = syntax_skip_space(attribute->start ? attribute->start + attribute->length : list);
    if (!*start || *start == '}') {
        return false;
    }
    const char *key_end = syntax_skip_term(start);
    const char *end = *key_end == '=' ? syntax_skip_term(key_end + 1) : key_end;
    *attribute = (Attribute){start, end - start, intern_plain(start, key_end),
                             intern_plain(MIN(key_end + 1, end), end)};
    return true;
}

const char *attributes_find(Scope *scope, const char *list, const char *key)
{
    for (Attribute attribute = {0}; attributes_next(list, &attribute);) {
        const Entity *group = *attribute.start == '#' ? scope_find(scope, attribute.key) : NULL;
        const char *value = group                             ? attributes_find(NULL, group->attributes, key)
                            : g_str_equal(attribute.key, key) ? attribute.value
                                                              : NULL;
        if (value) {
            return value;
        }
    }
    return NULL;
}

const char *attributes_group_of(const char *list)
{
    for (Attribute attribute = {0}; attributes_next(list, &attribute);) {
        if (*attribute.start == '#') {
            return attribute.key;
        }
    }
    return NULL;
}

const char *attributes_kernel_convention(const char *prefix)
{
    for (Attribute attribute = {0}; attributes_next(prefix, &attribute);) {
        if (g_str_has_suffix(attribute.key, "_kernel")) {
            return attribute.key;
        }
    }
    return NULL;
}
