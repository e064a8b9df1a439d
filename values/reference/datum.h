/* A value that goes into a function or comes out of it. */
#pragma once

#include "values/reference/lane.h"

typedef struct {
    const char
        *name;       /* of a parameter or an instruction; "" for a constant; NULL for the function's result */
    int parameter;   /* in memory, the position of the pointer that it is behind; else -1 */
    unsigned offset; /* from that pointer */
    const Type *type;
    unsigned count;
    Lane lanes[];
} Datum;

/* One that is not in memory. `lanes` may be NULL. Free it with g_free(). */
Datum *datum_new(const char *name, const Type *type, const Lane *lanes);
/* "%a", "%in+128" or "the result". */
char *datum_place(const Datum *datum);
