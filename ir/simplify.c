#include "ir/simplify.h"

#include "base/text.h"
#include "ir/syntax.h"

enum {
    LONG_DATA_BYTES = 4096
};

static const Rewrite decorations[] = {
    {"\\b(?:tail|notail|nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|fast|nnan|ninf|nsz|arcp|contract|"
     "afn|reassoc) ",
     ""},
    {"\\b(?:volatile|weak) ", ""},
    {"\\b(?:noundef|nonnull|signext|zeroext|noalias|readonly|writeonly|nocapture|align \\d+|"
     "(?:dereferenceable\\w*|captures|range|nofpclass|byval|sret)\\([^()]*\\)) ",
     ""},
    {"(?<=\\)) #\\d+", ""},
    {", align \\d+", ""},
    {"syncscope\\(\"[^\"]*\"\\) ", ""},
    {"\\b(?:acquire|release|acq_rel|seq_cst)\\b", "monotonic"},
};

const size_t simplify_decoration_count = G_N_ELEMENTS(decorations);

char *simplify_decoration(const Instruction *instruction, size_t kind)
{
    /* A fence has no monotonic form, and an atomic access must keep its alignment. */
    const Rewrite *rule = &decorations[kind];
    bool is_needed = (instruction_is(instruction, "fence") && *rule->replacement) ||
                     (*rule->pattern == ',' && instruction->flags & FLAG_ATOMIC);
    return !is_needed && text_matches(instruction->text, rule->pattern)
               ? text_rewrite(instruction->text, rule, 1)
               : NULL;
}

char *simplify_zero_initializer(const Entity *global)
{
    return syntax_splice(global->text, global->global.initializer,
                         global->global.end - global->global.initializer, "zeroinitializer");
}

char *simplify_keep_member(const Entity *global, unsigned index)
{
    const Global *parts = &global->global;
    const char *at = global->text + parts->initializer;
    at = *at && strchr("[{<", *at) ? at + (at[1] == '{' && *at == '<') : NULL;
    for (unsigned i = 0; at && i < index; i++) {
        at = syntax_end_of_item(at + 1);
        at = *at == ',' ? at : NULL;
    }
    g_autofree char *member = at ? g_strstrip(g_strndup(at + 1, syntax_end_of_item(at + 1) - at - 1)) : NULL;
    return member && *member
               ? syntax_splice(global->text, parts->type_start, parts->end - parts->type_start, member)
               : NULL;
}

static void erase_in_entity(Program *program, const Entity *entity, const char *pattern)
{
    g_autofree char *bare = text_replace(entity->text, pattern, "");
    g_autofree char *line = g_strconcat(bare, entity->intrinsic ? " ; " : NULL, entity->intrinsic, NULL);
    program_add_line(program, line);
}

void simplify_drop_declaration_attributes(Program *program, const Entity *declaration)
{
    erase_in_entity(program, declaration, " (?:local_unnamed_addr )?#\\d+");
}

void simplify_drop_metadata(Program *program)
{
    for (guint f = 0; f < program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(program, f);
        g_autofree char *suffix = text_replace(function->suffix, " ![\\w.]+ !\\d+", "");
        function->suffix = text_intern(suffix);
        for (guint b = 0; b < function->blocks->len; b++) {
            GPtrArray *instructions = FUNCTION_BLOCK(function, b)->instructions;
            for (guint i = instructions->len; i-- > 0;) {
                if (instruction_is_debug(instructions->pdata[i])) {
                    g_ptr_array_remove_index(instructions, i);
                }
            }
        }
    }
    for (Place at = {0}; program_next(program, &at);) {
        g_autofree char *bare = g_strndup(at.instruction->text, instruction_code_length(at.instruction));
        if (!g_str_equal(bare, at.instruction->text)) {
            place_replace(program, &at, bare);
        }
    }
    for (guint i = program->entities->len; i-- > 0;) {
        const Entity *entity = program->entities->pdata[i];
        if (g_str_equal(entity->name, "!llvm.dbg.cu")) {
            program_remove_entity(program, i);
        } else if ((entity->kind == ENTITY_GLOBAL || entity->kind == ENTITY_DECLARATION) &&
                   strstr(entity->text, " !")) {
            erase_in_entity(program, entity, ",? !\\w+ !\\d+");
        }
    }
}

bool simplify_shorten_data(Program *program)
{
    bool has_changed = false;
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        const Global *global = &entity->global;
        const char *data = entity->text + global->initializer;
        size_t size = global->initializer ? global->end - global->initializer : 0;
        bool is_string = g_str_has_prefix(data, "c\"");
        if (size <= LONG_DATA_BYTES || global->type->kind != TYPE_ARRAY ||
            (!is_string && memchr(data, '@', size))) {
            continue;
        }
        g_autofree char *first =
            is_string ? g_strdup("i8 1") : g_strndup(data + 1, syntax_end_of_item(data + 1) - data - 1);
        g_autofree char *shorter = g_strdup_printf("[1 x %s] [%s]", global->type->element->text, first);
        g_autofree char *line =
            syntax_splice(entity->text, global->type_start, global->end - global->type_start, shorter);
        program_add_line(program, line);
        has_changed = true;
    }
    return has_changed;
}

char *simplify_text_without_cpu(const char *text)
{
    /* A group may not be empty. */
    g_autofree char *stripped =
        text_replace(text, " \"(?:target-cpu|target-features|tune-cpu)\"=\"[^\"]*\"", "");
    return text_replace(stripped, "^(attributes #\\d+ = ){ }$", "\\1{ \"no-target\" }");
}

void simplify_drop_cpu_attributes(Program *program)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_ATTRIBUTES) {
            g_autofree char *line = simplify_text_without_cpu(entity->text);
            program_add_line(program, line);
        }
    }
}
