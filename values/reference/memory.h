/* The memory of one run. What lies behind a parameter is drawn when it is first read. */
#pragma once

#include "values/reference/drawing.h"
#include "values/reference/rules.h"

enum {
    PARAMETER_BYTES = 4096, /* that a function may use behind each pointer */
    PARAMETER_ALIGNMENT = 128,
};

typedef struct {
    size_t size, alignment;
    unsigned address_space;
    const char *name; /* of the parameter that points to it, or NULL */
    int parameter;
    size_t extent;   /* how much of it has been used */
    unsigned denied; /* of the ACCESS bits */
    bool is_constant;
    bool is_dead;
    GArray *cells;
} Object;

typedef struct Memory Memory;

Memory *memory_new(const Layout *layout);
void memory_free(Memory *memory);

/* Drops all but the constants, which come first. New inputs go into `inputs`. */
void memory_start(Memory *memory, Drawing *drawing, GPtrArray *inputs);
/* A pointer to a new object like the model; LANE_ANY if there are too many, or it is too large. */
Lane memory_add(Memory *memory, Object model);
/* They count from 1. */
guint memory_object_count(const Memory *memory);
Object *memory_object(const Memory *memory, guint number);
/* The live object that has so many bytes at the pointer, which has that alignment; or NULL. */
Object *memory_find(const Memory *memory, const Lane *pointer, size_t size, size_t alignment);
/* Makes its contents undefined. */
void memory_forget(Object *object);

/* These return false if the behaviour may be undefined. */
bool memory_load(Memory *memory, const Lane *pointer, const Type *type, size_t alignment, Lane *lanes);
bool memory_store(Memory *memory, const Lane *pointer, const Type *type, size_t alignment, const Lane *lanes);
bool memory_move(Memory *memory, const Lane *to, const Lane *from, size_t size);
bool memory_fill(Memory *memory, const Lane *to, const Lane *byte, size_t size);

/* Adds a Datum for all that was written behind the parameters, even if nothing is known of its value. */
void memory_collect(const Memory *memory, GPtrArray *outputs);
