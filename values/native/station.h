/* All that it takes to run objects of one target and one LLVM: the driver, the linker and the emulator. */
#pragma once

#include "values/native/child.h"

typedef struct {
    const Platform *platform;
    const Request *request; /* for the code under test */
    Target plain;           /* for our own: the same ABI, by the best-trodden path through LLVM */
    GBytes *driver;
    Elf elf; /* of the driver */
    GStrv linker;
    Runner runner;
    const char *name; /* as an executor's */
    bool has_legacy_nans;
    guint64 faults; /* for errata.h */
} Station;

/* Finds the tools, and proves that they work together. It borrows the request, and makes it give objects. */
bool station_open(Station *station, Request *request, GError **error);
GBytes *station_compile(const Station *station, const Target *target, const char *ir, GError **error);
/* Links `objects`, which are GBytes, with the driver. */
Image *station_link(const Station *station, const GPtrArray *objects, GError **error);
