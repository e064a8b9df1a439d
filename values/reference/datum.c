#include "values/reference/datum.h"

#include <string.h>

Datum *datum_new(const char *name, const Type *type, const Lane *lanes)
{
    unsigned count = lanes_count(type);
    Datum *datum = g_malloc0(sizeof *datum + count * sizeof(Lane));
    *datum = (Datum){name, -1, 0, type, count};
    if (lanes) {
        memcpy(datum->lanes, lanes, count * sizeof(Lane));
    }
    return datum;
}

char *datum_place(const Datum *datum)
{
    return datum->parameter >= 0 ? g_strdup_printf("%s+%u", datum->name, datum->offset)
                                 : g_strdup(datum->name ? datum->name : "the result");
}
