#include "base/json.h"

json_t *json_text(const char *text)
{
    if (!text) {
        return json_null();
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

json_t *json_from_strv(char *const *strings)
{
    if (!strings) {
        return json_null();
    }
    json_t *array = json_array();
    for (; *strings; strings++) {
        json_array_append_new(array, json_text(*strings));
    }
    return array;
}

GStrv json_to_strv(const json_t *array)
{
    if (!json_is_array(array)) {
        return NULL;
    }
    GStrv strings = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++) {
        strings[i] = g_strdup(json_string_value(json_array_get(array, i)));
    }
    return strings;
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

gint64 json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}
