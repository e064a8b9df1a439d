/* Links objects into a static executable, without a file on any disk. */
#pragma once

#include "values/native/elf.h"
#include "values/native/platform.h"

typedef struct {
    GString *bytes; /* may be changed in place */
    Elf elf;
    GArray *symbols;
} Image;

/* The linker's command line. NULL if it is not installed. */
GStrv link_find_command(const Platform *platform, GError **error);
/* `objects` are GBytes. */
Image *link_objects(char *const *command, const GPtrArray *objects, GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

/* From each function's name to the address by which it is called. It borrows the names. */
GHashTable *image_functions(const Image *image);
/* Claims the encoding of NaNs from IEEE 754-2008, or the older one. qemu refuses what its MIPS CPU lacks. */
void image_set_mips_nans(Image *image, bool is_modern);
