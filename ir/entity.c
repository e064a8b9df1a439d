#include "ir/entity.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <string.h>

static guint64 find_immediates(const char *parameters)
{
    guint64 mask = 0;
    const char *at = parameters;
    for (unsigned i = 0; i < 64 && (*at == '(' || *at == ','); i++) {
        const char *end = syntax_end_of_item(at + 1);
        mask |= (guint64)(g_strstr_len(at, end - at, " immarg") != NULL) << i;
        at = end;
    }
    return mask;
}

static Global parse_global(const char *text, const char *at)
{
    Global global = {"global", type_of("i8")};
    for (; *at && !syntax_is_among(at, "global constant alias ifunc");
         at = syntax_skip_space(syntax_skip_term(at))) {
        global.is_thread_local |= syntax_is_word(at, "thread_local");
        global.address_space = syntax_is_word(at, "addrspace") ? strtoul(at + strlen("addrspace("), NULL, 10)
                                                               : global.address_space;
    }
    g_autofree char *keyword = g_strndup(at, strcspn(at, " "));
    at = syntax_skip_space(at + strlen(keyword));
    global.keyword = text_intern(keyword);
    global.type_start = at - text;
    const Type *type = type_parse(&at);
    global.type = type ? type : global.type;
    bool is_variable = text_has_word("global constant", keyword);
    if (!is_variable && *at == ',') {
        const Type *pointer = type_of(syntax_skip_space(at + 1));
        global.address_space = pointer ? pointer->address_space : 0;
    }
    bool has_initializer = is_variable && *at == ' ' && at[1] != '#';
    global.initializer = has_initializer ? at + 1 - text : 0;
    global.end = (has_initializer ? syntax_end_of_item(at) : at) - text;
    return global;
}

char *entity_declaration(const Entity *global)
{
    const Global *parts = &global->global;
    return g_strdup_printf("%s = external %saddrspace(%u) global %s", global->name,
                           parts->is_thread_local ? "thread_local " : "", parts->address_space,
                           parts->type->kind == TYPE_FUNCTION ? "i8" : parts->type->text);
}

Entity *entity_parse(const char *line)
{
    Entity *entity = g_rc_box_new0(Entity);
    const char *comment = syntax_end_of_code(line);
    const char *text = entity->text = g_strstrip(g_strndup(line, comment - line));
    const char *end = NULL;
    bool is_declaration = syntax_is_word(text, "declare");
    const char *name = is_declaration                       ? syntax_next_name(text, "@", &end)
                       : syntax_is_word(text, "attributes") ? syntax_next_name(text, "#", &end)
                                                            : NULL;
    entity->attributes = "";
    if (name && is_declaration) {
        entity->attributes = syntax_skip_term(end);
        entity->kind = ENTITY_DECLARATION;
        entity->immediates = find_immediates(end);
        entity->intrinsic = g_str_has_prefix(comment, "; llvm.") ? text_intern(comment + 2) : NULL;
    } else if (name) {
        entity->kind = ENTITY_ATTRIBUTES;
        entity->attributes = strchr(end, '{') ? strchr(end, '{') + 1 : "";
    } else if (*text && strchr("%@!$", *text)) {
        name = text;
        end = syntax_skip_name(text);
        entity->kind = *text == '%'   ? ENTITY_TYPE
                       : *text == '@' ? ENTITY_GLOBAL
                       : *text == '!' ? ENTITY_METADATA
                                      : ENTITY_OTHER;
    }
    entity->name = name ? g_strndup(name, end - name) : g_strdup(text);
    if (*text == '@') {
        entity->global = parse_global(text, syntax_skip_name(text));
    }
    return entity;
}

Entity *entity_ref(const Entity *entity)
{
    return g_rc_box_acquire((gpointer)entity);
}

static void clear_entity(gpointer data)
{
    Entity *entity = data;
    g_free(entity->name);
    g_free(entity->text);
}

void entity_unref(Entity *entity)
{
    g_rc_box_release_full(entity, clear_entity);
}

const Entity *scope_find(Scope *scope, const char *name)
{
    return scope && name ? g_hash_table_lookup(scope, name) : NULL;
}

const Type *scope_resolve(Scope *scope, const Type *type)
{
    const Entity *entity = type->kind == TYPE_NAMED ? scope_find(scope, type->text) : NULL;
    const char *body = entity ? strstr(entity->text, "= type ") : NULL;
    const Type *resolved = body ? type_of(body + strlen("= type ")) : NULL;
    return resolved ? resolved : type;
}
