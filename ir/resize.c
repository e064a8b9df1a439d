#include "ir/resize.h"

#include "ir/syntax.h"

/* The first `lanes` of a vector constant, or with 0 the first lane's value. */
static char *shortened_constant(const char *value, const Type *type, unsigned lanes)
{
    bool is_splat = g_str_has_prefix(value, "splat (");
    if (is_splat ? lanes > 0 : *value != '<') {
        return g_strdup(value);
    }
    const char *first = is_splat ? strchr(value, '(') + 1 : value + 1;
    const char *end = syntax_end_of_item(first);
    for (unsigned i = 1; i < lanes && *end == ','; i++) {
        end = syntax_end_of_item(end + 1);
    }
    first += lanes ? 0 : MIN(strlen(type->element->text) + 1, (size_t)(end - first));
    return g_strdup_printf(lanes ? "<%.*s>" : "%.*s", (int)(end - first), first);
}

void resize_vectors(Program *program, unsigned from, unsigned to)
{
    for (Place at = {0}; program_next(program, &at);) {
        for (unsigned i = 0; i < at.instruction->operand_count; i++) {
            const Type *type = at.instruction->operands[i].type;
            if (type->kind == TYPE_VECTOR && type->count == from) {
                g_autofree char *old = instruction_operand(at.instruction, i);
                g_autofree char *value = shortened_constant(old, type, to);
                g_autofree char *text = syntax_splice(at.instruction->text, at.instruction->operands[i].start,
                                                      strlen(old), value);
                place_replace(program, &at, text);
            }
        }
    }
    /* Types stand in the instructions, the signatures and the names of intrinsics alike. */
    g_autofree char *text = program_annotated_text(program);
    g_autofree char *pattern =
        g_strdup_printf("<%u x ([^<>]+)>|(?<=\\.)v%u((?:[ip]|b?f)\\d+)\\b(?!.*@|$)", from, from);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) result = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0;
        int resume = copied;
        g_match_info_fetch_pos(match, 0, &start, &copied);
        bool is_type = text[start] == '<';
        g_autofree char *element = g_match_info_fetch(match, is_type ? 1 : 2);
        g_string_append_len(result, text + resume, start - resume);
        if (to) {
            g_string_append_printf(result, is_type ? "<%u x %s>" : "v%u%s", to, element);
        } else {
            g_string_append(result, element);
        }
    }
    g_autoptr(Program) shorter = program_parse(g_string_append(result, text + copied)->str);
    Program swapped = *shorter;
    *shorter = *program;
    *program = swapped;
}
