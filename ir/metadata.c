#include "ir/metadata.h"

#include "base/text.h"
#include "ir/syntax.h"

bool metadata_is(const Entity *node, const char *kind)
{
    const char *start = node ? strchr(node->text + 1, '!') : NULL;
    return start && syntax_is_word(start + 1, kind);
}

char *metadata_field(const Entity *node, const char *name)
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

const Entity *metadata_follow(Scope *scope, const Entity *node, const char *field)
{
    g_autofree char *reference = metadata_field(node, field);
    return scope_find(scope, reference);
}

const Entity *metadata_debug_node(Scope *scope, const char *text)
{
    g_autofree char *reference = text_capture(text, "\"[^\"]*\"(*SKIP)(*FAIL)|!dbg (!\\d+)");
    return scope_find(scope, reference);
}
