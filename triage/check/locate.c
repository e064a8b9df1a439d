#include "triage/check/locate.h"

#include "base/file.h"
#include "base/text.h"
#include "ir/syntax.h"
#include "triage/check/demangle.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINE_BYTES = 1 << 16, /* that are looked at for a name */
    MAX_DEPTH = 200,          /* of scopes and of inlining: distinct nodes can form a cycle */
};

typedef struct {
    const char *text; /* holds its !dbg, if it has one */
    char *keys[2];    /* in `lines`, the surer first; either may be NULL */
} Origin;

struct Locator {
    Compiler *compiler;
    const Source *source;
    const Program *full;
    GHashTable *origins; /* by Instruction, or by a function's interned name */
    GHashTable *lines;   /* of the user's own text, by key */
};

static void free_origin(gpointer data)
{
    g_free(((Origin *)data)->keys[0]);
    g_free(((Origin *)data)->keys[1]);
    g_free(data);
}

/* One spelling for a name in the user's text and in the program. `stem` is the program's, or NULL. */
static char *plain_name(const char *name, const char *stem)
{
    const char *start = name + 1;
    start += stem && g_str_has_prefix(start, stem) && g_ascii_isdigit(start[strlen(stem)]) ? strlen(stem) : 0;
    g_autofree char *plain = syntax_unquote(start, syntax_skip_name(name) - start);
    return g_strdup_printf("%c%s", *name, plain);
}

/* What is the same in the user's text and in LLVM's: a name, and the opcode with how often it has come. */
static Origin origin_of(GHashTable *counts, const char *function, const char *name, const char *text)
{
    g_autofree char *opcode = text_capture(text, "^(?:\\w*tail )?(\\w*)");
    char *stem = g_strconcat(function, " ", opcode, NULL);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, stem)) + 1;
    Origin origin = {text,
                     {name && !g_ascii_isdigit(name[1]) ? g_strconcat(function, " ", name, NULL) : NULL,
                      g_strdup_printf("%s %u", stem, count)}};
    g_hash_table_replace(counts, stem, GUINT_TO_POINTER(count));
    return origin;
}

static void index_code(Locator *locator, GHashTable *counts, const char *function, const char *code,
                       guint number)
{
    const char *label_end = *code == '"' ? syntax_skip_term(code) : code + strcspn(code, " :");
    code = *label_end == ':' ? syntax_skip_space(label_end + 1) : code;
    g_autofree char *name = *code == '%' ? plain_name(code, NULL) : NULL;
    code = name ? syntax_skip_name(code) : code;
    if (!strstr(code, "@llvm.dbg.")) {
        Origin origin = origin_of(counts, function, name, code + strspn(code, " \t="));
        for (int i = !origin.keys[0]; i < 2; i++) {
            g_hash_table_replace(locator->lines, origin.keys[i], GUINT_TO_POINTER(number));
        }
    }
}

static void index_lines(Locator *locator, const char *text)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *function = NULL;
    guint number = 1;
    for (const char *at = text, *end; *at; at = end + (*end != '\0'), number++) {
        end = strchrnul(at, '\n');
        g_autofree char *line = g_strstrip(g_strndup(at, MIN(end - at, MAX_LINE_BYTES)));
        const char *name_end = NULL;
        const char *defined = syntax_is_word(line, "define") ? syntax_next_name(line, "@", &name_end) : NULL;
        if (defined || (*line == '@' && !function)) {
            g_hash_table_replace(locator->lines, plain_name(defined ? defined : line, NULL),
                                 GUINT_TO_POINTER(number));
        }
        if (defined) {
            g_free(function);
            function = plain_name(defined, NULL);
        } else if (*line == '}') {
            g_clear_pointer(&function, g_free);
        } else if (function) {
            index_code(locator, counts, function, line, number);
        }
    }
}

static void add_origin(Locator *locator, const void *subject, Origin origin)
{
    g_hash_table_replace(locator->origins, (gpointer)subject, g_memdup2(&origin, sizeof origin));
}

static bool next_code(const Program *program, Place *place)
{
    bool has_next = false;
    while ((has_next = program_next(program, place)) && instruction_is_debug(place->instruction)) {
    }
    return has_next;
}

Locator *locator_new(Compiler *compiler, const Source *source, const Program *full, const Program *bare)
{
    Locator *locator = g_new0(Locator, 1);
    *locator = (Locator){compiler, source, full, g_hash_table_new_full(NULL, NULL, NULL, free_origin),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    index_lines(locator, source_own_text(source));
    for (guint f = 0; f < full->functions->len; f++) {
        const Function *function = PROGRAM_FUNCTION(full, f);
        add_origin(locator, function->name,
                   (Origin){function->suffix, {plain_name(function->name, full->stem)}});
    }
    for (guint i = 0; i < full->entities->len; i++) {
        const Entity *entity = full->entities->pdata[i];
        if (entity->kind == ENTITY_GLOBAL) {
            add_origin(locator, text_intern(entity->name),
                       (Origin){entity->text + entity->global.end, {plain_name(entity->name, full->stem)}});
        }
    }
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Place from = {0}, to = {0}; next_code(full, &from) && next_code(bare, &to);) {
        g_autofree char *function = plain_name(from.function->name, full->stem);
        g_autofree char *name =
            from.instruction->name ? plain_name(from.instruction->name, full->stem) : NULL;
        add_origin(locator, to.instruction, origin_of(counts, function, name, from.instruction->text));
    }
    return locator;
}

void locator_free(Locator *locator)
{
    g_hash_table_unref(locator->origins);
    g_hash_table_unref(locator->lines);
    g_free(locator);
}

/* A field of a node such as !DILocation(line: 3, scope: !7), or NULL. */
static char *field_of(const Entity *node, const char *name)
{
    for (const char *at = node ? strchr(node->text, '(') : NULL; at && (*at == '(' || *at == ',');) {
        const char *start = syntax_skip_space(at + 1);
        at = syntax_end_of_item(start);
        if (syntax_is_word(start, name)) {
            start = syntax_skip_space(start + strlen(name) + 1);
            return syntax_unquote(start, at - start);
        }
    }
    return NULL;
}

static const Entity *follow(const Locator *locator, const Entity *node, const char *name)
{
    g_autofree char *reference = field_of(node, name);
    return scope_find(locator->full->scope, reference);
}

static guint number_of(const Entity *node, const char *name)
{
    g_autofree char *text = field_of(node, name);
    return text ? strtoul(text, NULL, 10) : 0;
}

static json_t *frame_new(const Locator *locator, const char *symbol, const char *file, guint line,
                         guint column)
{
    g_autofree char *function = symbol ? demangle(locator->compiler, symbol) : NULL;
    return json_pack("{s:o, s:o, s:o, s:o}", "function", json_text(function), "file", json_text(file), "line",
                     line ? json_integer(line) : json_null(), "column",
                     column ? json_integer(column) : json_null());
}

/* `node` is that of an instruction, a function or a global. Line 0 marks code that was merged from several
 * lines. */
static json_t *frame_of(const Locator *locator, const Entity *node)
{
    node = strstr(node->text, "!DIGlobalVariableExpression(") && follow(locator, node, "var")
               ? follow(locator, node, "var")
               : node;
    const Entity *scope = strstr(node->text, "!DILocation(") ? follow(locator, node, "scope") : node;
    g_autofree char *file = field_of(follow(locator, scope, "file"), "filename");
    guint line = number_of(node, "line") ? number_of(node, "line") : number_of(scope, "line");
    for (int i = 0;
         i < MAX_DEPTH && scope && !text_matches(scope->text, "!DI(?:Subprogram|GlobalVariable)\\("); i++) {
        scope = follow(locator, scope, "scope");
    }
    g_autofree char *linkage_name = field_of(scope, "linkageName");
    g_autofree char *name = field_of(scope, "name");
    return frame_new(locator, linkage_name ? linkage_name : name, file ? file : locator->source->path, line,
                     number_of(node, "column"));
}

static const Entity *debug_node(const Locator *locator, const Origin *origin)
{
    g_autofree char *reference = origin ? text_capture(origin->text, "!dbg (!\\d+)") : NULL;
    return scope_find(locator->full->scope, reference);
}

static guint line_of(const Locator *locator, const Origin *origin)
{
    guint line = 0;
    for (int i = 0; origin && !line && i < 2; i++) {
        line = origin->keys[i] ? GPOINTER_TO_UINT(g_hash_table_lookup(locator->lines, origin->keys[i])) : 0;
    }
    return line;
}

json_t *locator_find(Locator *locator, const char *function, const Instruction *instruction)
{
    const Origin *own = g_hash_table_lookup(locator->origins, instruction);
    const Origin *parent = g_hash_table_lookup(locator->origins, text_intern(function));
    const Entity *node = debug_node(locator, own) ? debug_node(locator, own) : debug_node(locator, parent);
    g_autofree char *name = function ? plain_name(function, locator->full->stem) : NULL;
    const char *symbol = name ? name + 1 : NULL;
    guint line = line_of(locator, own) ? line_of(locator, own) : line_of(locator, parent);
    json_t *location =
        node ? frame_of(locator, node) : frame_new(locator, symbol, locator->source->path, line, 0);
    json_t *chain = json_array();
    while ((node = follow(locator, node, "inlinedAt")) && json_array_size(chain) < MAX_DEPTH) {
        json_array_append_new(chain, frame_of(locator, node));
    }
    json_object_set_new(location, "symbol", json_text(symbol));
    json_object_set_new(location, "inlined_at", chain);
    return location;
}
