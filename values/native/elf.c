#include "values/native/elf.h"

#include "base/text.h"

#include <elf.h>
#include <string.h>

#define MEMBER(elf, start, type, member)                                                                     \
    elf_read(elf, (start) + offsetof(type, member), sizeof((type){0}.member))
#define FIELD(elf, start, type, member)                                                                      \
    ((elf)->word == 8 ? MEMBER(elf, start, Elf64_##type, member) : MEMBER(elf, start, Elf32_##type, member))

bool elf_open(Elf *elf, const void *data, gsize size)
{
    const guint8 *bytes = data;
    *elf = (Elf){.word = 4};
    if (size < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    *elf = (Elf){bytes, size, bytes[EI_CLASS] == ELFCLASS64 ? 8 : 4, bytes[EI_DATA] == ELFDATA2MSB};
    return true;
}

bool elf_open_bytes(Elf *elf, GBytes *bytes)
{
    return elf_open(elf, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

guint64 elf_read(const Elf *elf, guint64 offset, guint size)
{
    guint64 value = 0;
    for (guint i = 0; offset < elf->size && size <= elf->size - offset && i < size; i++) {
        value = value << 8 | elf->data[offset + (elf->is_big_endian ? i : size - 1 - i)];
    }
    return value;
}

void elf_encode(const Elf *elf, guint8 *place, guint size, guint64 value)
{
    for (guint i = 0; i < size; i++, value >>= 8) {
        place[elf->is_big_endian ? size - 1 - i : i] = (guint8)value;
    }
}

static const char *read_string(const Elf *elf, guint64 offset)
{
    bool is_whole = offset < elf->size && memchr(elf->data + offset, 0, elf->size - offset);
    return is_whole ? (const char *)elf->data + offset : "";
}

guint elf_flags_offset(const Elf *elf)
{
    return elf->word == 8 ? offsetof(Elf64_Ehdr, e_flags) : offsetof(Elf32_Ehdr, e_flags);
}

guint elf_section_count(const Elf *elf)
{
    return FIELD(elf, 0, Ehdr, e_shnum);
}

static guint64 section_header(const Elf *elf, guint64 index)
{
    return FIELD(elf, 0, Ehdr, e_shoff) + index * FIELD(elf, 0, Ehdr, e_shentsize);
}

ElfSection elf_section(const Elf *elf, guint index)
{
    guint64 names = section_header(elf, FIELD(elf, 0, Ehdr, e_shstrndx));
    guint64 header = section_header(elf, index);
    return (ElfSection){
        .name = read_string(elf, FIELD(elf, names, Shdr, sh_offset) + FIELD(elf, header, Shdr, sh_name)),
        .type = FIELD(elf, header, Shdr, sh_type),
        .link = FIELD(elf, header, Shdr, sh_link),
        .flags = FIELD(elf, header, Shdr, sh_flags),
        .address = FIELD(elf, header, Shdr, sh_addr),
        .offset = FIELD(elf, header, Shdr, sh_offset),
        .size = FIELD(elf, header, Shdr, sh_size),
    };
}

ElfSection elf_section_named(const Elf *elf, const char *name)
{
    for (guint i = 0; i < elf_section_count(elf); i++) {
        ElfSection section = elf_section(elf, i);
        if (g_str_equal(section.name, name)) {
            return section;
        }
    }
    return (ElfSection){0};
}

GArray *elf_symbols(const Elf *elf)
{
    GArray *symbols = g_array_new(FALSE, FALSE, sizeof(ElfSymbol));
    ElfSection table = elf_section_named(elf, ".symtab");
    guint64 names = elf_section(elf, table.link).offset;
    guint64 end = MIN(table.offset + table.size, elf->size);
    for (guint64 at = table.offset; at < end; at += elf->word == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)) {
        guint64 information = FIELD(elf, at, Sym, st_info);
        ElfSymbol symbol = {
            .name = read_string(elf, names + FIELD(elf, at, Sym, st_name)),
            .value = FIELD(elf, at, Sym, st_value),
            .size = FIELD(elf, at, Sym, st_size),
            .type = ELF64_ST_TYPE(information),
            .binding = ELF64_ST_BIND(information),
            .other = FIELD(elf, at, Sym, st_other),
            .section = FIELD(elf, at, Sym, st_shndx),
        };
        g_array_append_val(symbols, symbol);
    }
    return symbols;
}

void elf_add_undefined(GBytes *object, GPtrArray *names)
{
    static const char from_linker[] = "_GLOBAL_OFFSET_TABLE_ .TOC. _gp _gp_disp __gnu_local_gp";
    Elf elf;
    elf_open_bytes(&elf, object);
    g_autoptr(GArray) symbols = elf_symbols(&elf);
    for (guint i = 0; i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        if (symbol->section == SHN_UNDEF && symbol->binding == STB_GLOBAL && *symbol->name &&
            !text_has_word(from_linker, symbol->name) &&
            !g_ptr_array_find(names, text_intern(symbol->name), NULL)) {
            g_ptr_array_add(names, (gpointer)text_intern(symbol->name));
        }
    }
}
