/* Jansson, with scoped cleanup and the few conversions that GLib's types need. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A JSON string with bad UTF-8 replaced, or null for NULL. */
json_t *json_text(const char *text);
json_t *json_from_strv(char *const *strings);
/* NULL unless `array` is an array. */
GStrv json_to_strv(const json_t *array);

/* An object's member, or NULL or 0 if it is absent. */
const char *json_get_text(const json_t *object, const char *key);
gint64 json_get_integer(const json_t *object, const char *key);
