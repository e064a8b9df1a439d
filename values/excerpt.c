#include "values/excerpt.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/literal.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

#define STEM "tried"

static const char *find_escape(const Function *function)
{
    for (Attribute attribute = {0}; attributes_next(function->suffix, &attribute);) {
        if (text_has_word("section partition prefix prologue personality gc", attribute.key)) {
            return "it has a section, a personality, or data among its code";
        }
    }
    for (guint b = 0; b < function->blocks->len; b++) {
        const Block *block = FUNCTION_BLOCK(function, b);
        for (guint i = 0; i < block->instructions->len; i++) {
            const Instruction *instruction = BLOCK_INSTRUCTION(block, i);
            if (!instruction->callee && text_has_word("call invoke callbr indirectbr", instruction->opcode)) {
                return "it has inline assembly or an indirect call";
            }
        }
    }
    return NULL;
}

static char *new_name(const char *name, unsigned serial, unsigned index)
{
    /* Groups and nodes have only numbers, which need not be in order. */
    static unsigned last_number;
    last_number = last_number % (1U << 30) + 1;
    return *name == '#' || *name == '!' ? g_strdup_printf("%c%u", *name, last_number)
                                        : g_strdup_printf("%c" STEM "%u_%u", *name, serial, index);
}

/* Appends to the text the definition of what has that name, if the program has any and the text lacks it. */
static const char *include(Excerpt *excerpt, const Program *program, const char *name, unsigned serial)
{
    const Entity *entity = scope_find(program->scope, name);
    const Function *function = *name == '@' && !entity ? program_find_function(program, name) : NULL;
    if ((!entity && !function) || g_hash_table_contains(excerpt->names, name)) {
        return NULL;
    }
    if (entity && entity->kind == ENTITY_DECLARATION) {
        g_ptr_array_add(excerpt->declarations, entity_ref(entity));
        return g_str_has_prefix(name, "@llvm.") ? NULL : "it calls a function from outside";
    }
    g_hash_table_insert(excerpt->names, g_strdup(name),
                        new_name(name, serial, g_hash_table_size(excerpt->names)));
    if (function) {
        function_print(function, excerpt->text);
        return find_escape(function);
    }
    g_string_append_printf(excerpt->text, "%s\n", entity->text);
    size_t alignment = 0;
    g_autofree char *initializer = literal_initializer(entity, &alignment);
    return entity->kind != ENTITY_GLOBAL || initializer ? NULL
                                                        : "it uses a global that is not a plain constant";
}

Excerpt *excerpt_new(const Program *program, const Function *function, const char *prefix, unsigned serial,
                     const char **reason)
{
    Excerpt *excerpt = g_new(Excerpt, 1);
    *excerpt = (Excerpt){g_string_new(NULL), text_table_new(g_free),
                         g_ptr_array_new_with_free_func((GDestroyNotify)entity_unref)};
    Function first = *function;
    first.prefix = prefix;
    function_print(&first, excerpt->text);
    g_hash_table_insert(excerpt->names, g_strdup(function->name), new_name(function->name, serial, 0));
    *reason = find_escape(function);
    /* The text grows while it is read. */
    for (size_t done = 0; !*reason;) {
        const char *end = NULL;
        const char *at = syntax_next_name(excerpt->text->str + done, "%@!#", &end);
        if (!at) {
            char *renamed = excerpt_translate(excerpt, excerpt->text->str);
            g_string_assign(excerpt->text, renamed);
            g_free(renamed);
            return excerpt;
        }
        g_autofree char *name = g_strndup(at, end - at);
        done = end - excerpt->text->str;
        *reason = include(excerpt, program, name, serial);
    }
    excerpt_free(excerpt);
    return NULL;
}

void excerpt_free(Excerpt *excerpt)
{
    if (excerpt) {
        g_string_free(excerpt->text, TRUE);
        g_hash_table_unref(excerpt->names);
        g_ptr_array_unref(excerpt->declarations);
        g_free(excerpt);
    }
}

char *excerpt_translate(const Excerpt *excerpt, const char *text)
{
    char *renamed = syntax_rename(text, "%@!#", excerpt->names);
    return renamed ? renamed : g_strdup(text);
}

void excerpt_append(const Excerpt *excerpt, GString *module, GHashTable *declared)
{
    /* A named type must be defined before a function needs its size. */
    for (int wants_types = 1; wants_types >= 0; wants_types--) {
        for (const char *line = excerpt->text->str, *end; *line; line = end) {
            end = strchr(line, '\n') + 1;
            if ((*line == '%') == wants_types) {
                g_string_append_len(module, line, end - line);
            }
        }
    }
    for (guint i = 0; i < excerpt->declarations->len; i++) {
        const Entity *entity = excerpt->declarations->pdata[i];
        /* LLVM gives an intrinsic its attributes. */
        if (g_hash_table_add(declared, entity->name)) {
            g_string_append_c(g_string_append_len(module, entity->text, entity->attributes - entity->text),
                              '\n');
        }
    }
}

unsigned excerpt_serial_of(const char *name)
{
    return name && g_str_has_prefix(name, "@" STEM) ? strtoul(name + strlen("@" STEM), NULL, 10) : G_MAXUINT;
}

static gboolean restore_name(const GMatchInfo *match, GString *result, gpointer names)
{
    g_autofree char *found = g_match_info_fetch(match, 0);
    const char *restored = found;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, names);
    for (gpointer own, given; g_hash_table_iter_next(&iterator, &own, &given);) {
        restored = g_str_equal((const char *)given + 1, found) ? (const char *)own + 1 : restored;
    }
    g_string_append(result, restored);
    return FALSE;
}

char *excerpt_restore_names(const Excerpt *excerpt, const char *message)
{
    char *restored = message ? g_regex_replace_eval(text_regex(STEM "\\d+_\\d+"), message, -1, 0, 0,
                                                    restore_name, excerpt->names, NULL)
                             : NULL;
    return restored ? restored : g_strdup(message);
}
