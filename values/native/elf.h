/* Reads the ELF files that LLVM and the linker write, of either class and byte order. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A view of borrowed bytes. What lies beyond their end reads as zero. */
typedef struct {
    const guint8 *data;
    gsize size;
    guint word; /* bytes in an address */
    bool is_big_endian;
} Elf;

typedef struct {
    const char *name;
    guint type;
    guint link;
    guint64 flags;
    guint64 address;
    guint64 offset;
    guint64 size;
} ElfSection;

typedef struct {
    const char *name;
    guint64 value;
    guint64 size;
    guint type;
    guint binding;
    guint other;
    guint section;
} ElfSymbol;

bool elf_open(Elf *elf, const void *data, gsize size);
bool elf_open_bytes(Elf *elf, GBytes *bytes);
/* The number of `size` bytes at `offset`, in the file's byte order. */
guint64 elf_read(const Elf *elf, guint64 offset, guint size);
/* Stores a number anywhere, in the file's byte order. */
void elf_encode(const Elf *elf, guint8 *place, guint size, guint64 value);

guint elf_flags_offset(const Elf *elf);
guint elf_section_count(const Elf *elf);
ElfSection elf_section(const Elf *elf, guint index);
/* All zero if there is none. */
ElfSection elf_section_named(const Elf *elf, const char *name);
/* Of ElfSymbol, in the file's order. */
GArray *elf_symbols(const Elf *elf);
/* Adds the interned names that the object needs another to define, unless they are there. */
void elf_add_undefined(GBytes *object, GPtrArray *names);
