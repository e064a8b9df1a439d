#include "ir/scan.h"

#include "base/text.h"
#include "ir/syntax.h"

enum {
    MAX_VALUES = 64,
    MAX_LINE_BYTES = 1 << 16, /* that are looked at for a name */
};

char *scan_triple(const char *text)
{
    return text_capture(text, "^[ \\t]*target\\s+triple\\s*=\\s*\"([^\"]+)\"");
}

#define ATTRIBUTE(key) "^[ \\t]*(?:attributes #|define ).*\"" key "\"=\"([^\"]+)\""

GStrv scan_target_attribute(const char *text, bool wants_features)
{
    const char *pattern = wants_features ? ATTRIBUTE("target-features") : ATTRIBUTE("target-cpu");
    g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(text_regex(pattern), text, 0, &match);
         g_match_info_matches(match) && values->len < MAX_VALUES; g_match_info_next(match, NULL)) {
        g_autofree char *value = g_match_info_fetch(match, 1);
        if (!g_ptr_array_find(values, text_intern(value), NULL)) {
            g_ptr_array_add(values, (gpointer)text_intern(value));
        }
    }
    return g_strdupv((char **)values->pdata);
}

char *scan_declaration(const char *text, const char *name)
{
    g_autofree char *needle = g_strconcat("@", name, "(", NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    char *call = NULL;
    for (char **line = lines; *line; line++) {
        /* Newer LLVMs need no declaration, and then the call has the signature. */
        if (strstr(*line, needle) && (!call || g_str_has_prefix(*line, "declare"))) {
            call = *line;
        }
    }
    return call ? g_strstrip(g_strdup(call)) : NULL;
}

/* One spelling for a name in the user's text and in the program. `stem` is the program's, or NULL. */
static char *plain_name(const char *name, const char *stem)
{
    const char *start = name + 1;
    start += stem && g_str_has_prefix(start, stem) && g_ascii_isdigit(start[strlen(stem)]) ? strlen(stem) : 0;
    g_autofree char *plain = syntax_unquote(start, syntax_skip_name(name) - start);
    return g_strdup_printf("%c%s", *name, plain);
}

/* What is the same in the user's text and in LLVM's: a name, if any, and the opcode with how often it has
 * come. */
static GStrv keys_of(GHashTable *counts, const char *function, const char *name, const char *text)
{
    g_autofree char *opcode = text_capture(text, "^(?:\\w*tail )?(\\w*)");
    char *stem = g_strconcat(function, " ", opcode, NULL);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, stem)) + 1;
    GStrv keys = g_new0(char *, 3);
    keys[0] = g_strdup_printf("%s %u", stem, count);
    keys[1] = name && !g_ascii_isdigit(name[1]) ? g_strconcat(function, " ", name, NULL) : NULL;
    g_hash_table_replace(counts, stem, GUINT_TO_POINTER(count));
    return keys;
}

static void index_code(GHashTable *lines, GHashTable *counts, const char *function, const char *code,
                       guint number)
{
    const char *label_end = *code == '"' ? syntax_skip_term(code) : code + strcspn(code, " :");
    code = *label_end == ':' ? syntax_skip_space(label_end + 1) : code;
    g_autofree char *name = *code == '%' ? plain_name(code, NULL) : NULL;
    code = name ? syntax_skip_name(code) : code;
    if (!strstr(code, "@llvm.dbg.")) {
        g_auto(GStrv) keys = keys_of(counts, function, name, code + strspn(code, " \t="));
        for (char **key = keys; *key; key++) {
            g_hash_table_replace(lines, g_strdup(*key), GUINT_TO_POINTER(number));
        }
    }
}

static void index_lines(GHashTable *lines, const char *text)
{
    g_autoptr(GHashTable) counts = text_table_new(NULL);
    g_autofree char *function = NULL;
    guint number = 1;
    for (const char *at = text, *end; *at; at = end + (*end != '\0'), number++) {
        end = strchrnul(at, '\n');
        g_autofree char *line = g_strstrip(g_strndup(at, MIN(end - at, MAX_LINE_BYTES)));
        const char *name_end = NULL;
        const char *defined = syntax_is_word(line, "define") ? syntax_next_name(line, "@", &name_end) : NULL;
        if (defined || (*line == '@' && !function)) {
            g_hash_table_replace(lines, plain_name(defined ? defined : line, NULL), GUINT_TO_POINTER(number));
        }
        if (defined) {
            g_free(function);
            function = plain_name(defined, NULL);
        } else if (*line == '}') {
            g_clear_pointer(&function, g_free);
        } else if (function) {
            index_code(lines, counts, function, line, number);
        }
    }
}

/* A later key that is found wins. */
static void place(GHashTable *found, const void *subject, GHashTable *lines, const char *key)
{
    if (g_hash_table_contains(lines, key)) {
        g_hash_table_insert(found, (gpointer)subject, g_hash_table_lookup(lines, key));
    }
}

GHashTable *scan_lines(const char *text, const Program *program)
{
    g_autoptr(GHashTable) lines = text_table_new(NULL);
    g_autoptr(GHashTable) counts = text_table_new(NULL);
    GHashTable *found = g_hash_table_new(NULL, NULL);
    index_lines(lines, text);
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_GLOBAL) {
            g_autofree char *name = plain_name(entity->name, program->stem);
            place(found, text_intern(entity->name), lines, name);
        }
    }
    for (Place at = {0}; program_next(program, &at);) {
        g_autofree char *function = plain_name(at.function->name, program->stem);
        g_autofree char *name = at.instruction->name ? plain_name(at.instruction->name, program->stem) : NULL;
        g_auto(GStrv) keys = instruction_is_debug(at.instruction)
                                 ? NULL
                                 : keys_of(counts, function, name, at.instruction->text);
        place(found, at.function->name, lines, function);
        for (char **key = keys; key && *key; key++) {
            place(found, at.instruction, lines, *key);
        }
    }
    return found;
}

char *scan_plain_name(const Program *program, const char *name)
{
    g_autofree char *plain = plain_name(name, program->stem);
    return g_strdup(plain + 1);
}
