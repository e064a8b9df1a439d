#include "values/native/link.h"

#include "base/process.h"

#include <ar.h>
#include <elf.h>
#include <string.h>

enum {
    OLDEST_LLD = 14,
    NEWEST_LLD = 40,
    LINK_TIMEOUT_MS = 20000,
    LINK_MEMORY_MB = 2048,
    IMAGE_LIMIT = 256 << 20,
    STO_MICROMIPS = 0x80,
    FLAG_MICROMIPS = 0x02000000,
};

static char *find_lld(void)
{
    for (int version = NEWEST_LLD; version >= OLDEST_LLD; version--) {
        g_autofree char *name = g_strdup_printf("ld.lld-%d", version);
        char *path = g_find_program_in_path(name);
        if (path) {
            return path;
        }
    }
    return g_find_program_in_path("ld.lld");
}

GStrv link_find_command(const Platform *platform, GError **error)
{
    const char *gnu = platform->gnu_linker;
    g_autofree char *name = gnu ? g_strconcat(gnu, "-ld", NULL) : g_strdup("ld.lld");
    g_autofree char *program = gnu ? g_find_program_in_path(name) : find_lld();
    if (!program) {
        (void)error_set(error, "%s is not on PATH; install Debian's package %s%s", name,
                        gnu ? "binutils-" : "lld-22", gnu ? gnu : "");
        return NULL;
    }
    g_autofree char *line =
        g_strjoin(" ", "ld -static -e _start --whole-archive /proc/self/fd/0",
                  gnu ? "-o /proc/self/fd/1" : "-o - --threads=1 -O0 -z norelro --no-dependent-libraries",
                  platform->link_flags, NULL);
    GStrv command = g_strsplit(line, " ", -1);
    g_free(command[0]);
    command[0] = g_steal_pointer(&program);
    return command;
}

/* An archive lets any number of objects travel as the standard input. */
static GBytes *make_archive(const GPtrArray *objects)
{
    GString *archive = g_string_new(ARMAG);
    for (guint i = 0; i < objects->len; i++) {
        gsize size = 0;
        const char *data = g_bytes_get_data(objects->pdata[i], &size);
        g_string_append_printf(archive, "%013u.o/%-12d%-6d%-6d%-8d%-10zu" ARFMAG, i, 0, 0, 0, 644, size);
        g_string_append_len(archive, data, (gssize)size);
        g_string_append_len(archive, "\n", (gssize)(size % 2));
    }
    return g_string_free_to_bytes(archive);
}

/*
 * In the first 64-bit PowerPC ABI a function's symbol is a descriptor, whose first word points to the code.
 * lld knows only the second, and makes calls branch to the descriptor itself.
 */
static void bypass_descriptors(Image *image)
{
    const Elf *elf = &image->elf;
    ElfSection descriptors = elf_section_named(elf, ".opd");
    ElfSection code = elf_section_named(elf, ".text");
    if (!descriptors.size) {
        return;
    }
    const guint32 reach = 0x03fffffc;
    for (guint64 at = 0; at + 4 <= code.size; at += 4) {
        guint32 instruction = elf_read(elf, code.offset + at, 4);
        gint32 distance = (gint32)((instruction & reach) << 6) / 64;
        guint64 offset = code.address + at + distance - descriptors.address;
        if ((instruction & 0xfc000002) == 0x48000000 && offset < descriptors.size) {
            guint64 direct = elf_read(elf, descriptors.offset + offset, 8) - (code.address + at);
            elf_encode(elf, (guint8 *)image->bytes->str + code.offset + at, 4,
                       (instruction & ~reach) | (direct & reach));
        }
    }
    elf_encode(elf, (guint8 *)image->bytes->str + elf_flags_offset(elf), 4, 1);
}

static bool is_mips(const Image *image)
{
    return elf_read(&image->elf, offsetof(Elf32_Ehdr, e_machine), 2) == EM_MIPS;
}

/* The address of microMIPS code is odd, but LLVM does not mark a label in a module's own assembly as such. */
static void mark_entry(Image *image)
{
    const Elf *elf = &image->elf;
    guint offset = offsetof(Elf32_Ehdr, e_entry);
    if (is_mips(image) && (elf_read(elf, elf_flags_offset(elf), 4) & FLAG_MICROMIPS)) {
        elf_encode(elf, (guint8 *)image->bytes->str + offset, elf->word,
                   elf_read(elf, offset, elf->word) | 1);
    }
}

static bool is_small(const Elf *elf)
{
    guint64 total = 0;
    for (guint i = 0; i < elf_section_count(elf); i++) {
        total += MIN(elf_section(elf, i).size, IMAGE_LIMIT);
    }
    return total < IMAGE_LIMIT;
}

Image *link_objects(char *const *command, const GPtrArray *objects, GError **error)
{
    g_autoptr(GBytes) archive = make_archive(objects);
    g_auto(ProcessResult) result = {0};
    if (!process_run(command, archive, LINK_TIMEOUT_MS, LINK_MEMORY_MB, &result, error)) {
        return NULL;
    }
    Elf elf;
    if (result.status != 0 || !elf_open(&elf, result.output->str, result.output->len)) {
        (void)error_set(error, "%s failed: %.*s", command[0], (int)strcspn(result.errors->str, "\n"),
                        result.errors->str);
        return NULL;
    }
    if (!is_small(&elf)) {
        (void)error_set(error, "the program needs more than %d MiB", IMAGE_LIMIT >> 20);
        return NULL;
    }
    Image *image = g_new(Image, 1);
    *image = (Image){result.output, elf, elf_symbols(&elf)};
    result.output = g_string_new(NULL);
    bypass_descriptors(image);
    mark_entry(image);
    return image;
}

void image_free(Image *image)
{
    g_string_free(image->bytes, TRUE);
    g_array_unref(image->symbols);
    g_free(image);
}

GHashTable *image_functions(const Image *image)
{
    GHashTable *functions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < image->symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(image->symbols, ElfSymbol, i);
        if (symbol->type == STT_FUNC && symbol->value <= G_MAXUINT32) {
            guint mode = is_mips(image) && (symbol->other & STO_MICROMIPS);
            g_hash_table_insert(functions, (gpointer)symbol->name, GUINT_TO_POINTER(symbol->value | mode));
        }
    }
    return functions;
}

void image_set_mips_nans(Image *image, bool is_modern)
{
    if (is_mips(image)) {
        guint offset = elf_flags_offset(&image->elf);
        guint64 others = elf_read(&image->elf, offset, 4) & ~(guint64)EF_MIPS_NAN2008;
        elf_encode(&image->elf, (guint8 *)image->bytes->str + offset, 4,
                   others | (is_modern ? EF_MIPS_NAN2008 : 0));
    }
}
