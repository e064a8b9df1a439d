/* One OpenCL device and one program on it. Drivers start threads and may crash, so use this in a child. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Chooses a CPU device that takes SPIR-V with such pointers, and whose floats are IEEE 754's. */
bool driver_open(unsigned address_width, char *name, size_t size);
bool driver_build(const void *module, size_t size);

typedef struct {
    guint8 *bytes;
    size_t size;
    size_t second; /* the offset of the kernel's second argument */
    size_t count;
} Blocks;

/* Runs one work-item on each block. */
bool driver_run(const char *kernel_name, Blocks blocks);
