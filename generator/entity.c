#include "generator/entity.h"

#include "codegen/text.h"
#include "generator/syntax.h"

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
    if (name && is_declaration) {
        entity->kind = ENTITY_DECLARATION;
        entity->immediates = find_immediates(end);
        entity->intrinsic = g_str_has_prefix(comment, "; llvm.") ? text_intern(comment + 2) : NULL;
    } else if (name) {
        entity->kind = ENTITY_ATTRIBUTES;
    } else if (*text && strchr("%@!$", *text)) {
        name = text;
        end = syntax_skip_name(text);
        entity->kind = *text == '%'   ? ENTITY_TYPE
                       : *text == '@' ? ENTITY_GLOBAL
                       : *text == '!' ? ENTITY_METADATA
                                      : ENTITY_OTHER;
    }
    entity->name = name ? g_strndup(name, end - name) : g_strdup(text);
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
