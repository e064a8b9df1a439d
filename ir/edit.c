#include "ir/edit.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

void edit_replace_uses(Program *program, Function *function, GHashTable *replacements)
{
    for (guint b = 0; b < function->blocks->len; b++) {
        Block *block = FUNCTION_BLOCK(function, b);
        for (guint i = 0; i < block->instructions->len; i++) {
            const Instruction *instruction = BLOCK_INSTRUCTION(block, i);
            g_autofree char *text = syntax_rename(instruction->text, "%@", replacements);
            if (text) {
                block_replace(block, i, instruction_new(instruction->name, text, program->scope));
            }
        }
    }
}

void edit_replace_use(Program *program, Function *function, const char *name, const char *replacement)
{
    g_autoptr(GHashTable) one = text_table_new(g_free);
    g_hash_table_insert(one, g_strdup(name), g_strdup(replacement));
    edit_replace_uses(program, function, one);
}

GHashTable *edit_used_names(const Function *function)
{
    GHashTable *used = text_table_new(NULL);
    for (guint b = 0; b < function->blocks->len; b++) {
        const Block *block = FUNCTION_BLOCK(function, b);
        for (guint i = 0; i < block->instructions->len; i++) {
            const char *end = BLOCK_INSTRUCTION(block, i)->text;
            for (const char *at; (at = syntax_next_name(end, "%", &end));) {
                g_hash_table_add(used, g_strndup(at, end - at));
            }
        }
    }
    return used;
}

static unsigned past_number(unsigned free_number, const char *name)
{
    bool is_ours = name && name[1] && g_ascii_isdigit(name[2]);
    return is_ours ? MAX(free_number, strtoul(name + 2, NULL, 10) % 100000000 + 1) : free_number;
}

unsigned edit_first_free_number(const Function *function)
{
    unsigned number = 0;
    for (guint i = 0; i < function->parameters->len; i++) {
        number = past_number(number, FUNCTION_PARAMETER(function, i)->name);
    }
    for (guint b = 0; b < function->blocks->len; b++) {
        const Block *block = FUNCTION_BLOCK(function, b);
        number = past_number(number, block->label);
        for (guint i = 0; i < block->instructions->len; i++) {
            number = past_number(number, BLOCK_INSTRUCTION(block, i)->name);
        }
    }
    return number;
}

const char *edit_add_argument(Function *function, const Type *type, unsigned *number)
{
    g_autofree char *name = g_strdup_printf("%%a%u", (*number)++);
    function_add_parameter(function, type, "", name);
    return text_intern(name);
}

static void import_name(Program *program, const Program *from, const char *name, GPtrArray *pending)
{
    if (scope_find(program->scope, name)) {
        return;
    }
    const Entity *entity = scope_find(from->scope, name);
    if (entity) {
        program_add_entity(program, entity);
        g_ptr_array_add(pending, entity->text);
        return;
    }
    const Function *function =
        *name == '@' && from->functions != program->functions ? program_find_function(from, name) : NULL;
    if (function) {
        g_autofree char *declaration = function_declaration(function);
        program_add_line(program, declaration);
        g_ptr_array_add(pending, scope_find(program->scope, name)->text);
    }
}

void edit_import(Program *program, const Program *from, const char *text)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (gpointer)text);
    while (pending->len) {
        const char *line = g_ptr_array_steal_index(pending, pending->len - 1);
        const char *comdat = g_strrstr(line, " comdat");
        for (const char *end = line, *at; (at = syntax_next_name(end, "%@!#$", &end));) {
            g_autofree char *name = g_strndup(at, end - at);
            import_name(program, from, name, pending);
            /* A bare `comdat` means the one of the same name. */
            if (*at == '@' && comdat && comdat >= end) {
                *name = '$';
                import_name(program, from, name, pending);
            }
        }
    }
}

static bool is_root(const Entity *entity, bool keep_globals)
{
    return entity->kind == ENTITY_OTHER      ? *entity->name != '$'
           : entity->kind == ENTITY_METADATA ? !g_ascii_isdigit(entity->name[1])
                                             : entity->kind == ENTITY_GLOBAL && keep_globals;
}

void edit_prune(Program *program, bool keep_globals)
{
    g_autoptr(Program) needed = program_new();
    g_ptr_array_unref(needed->functions);
    needed->functions = g_ptr_array_ref(program->functions);
    g_autoptr(GString) roots = g_string_new(NULL);
    for (guint i = 0; i < program->functions->len; i++) {
        function_print(PROGRAM_FUNCTION(program, i), g_string_truncate(roots, 0));
        edit_import(needed, program, roots->str);
    }
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (is_root(entity, keep_globals) && !scope_find(needed->scope, entity->name)) {
            program_add_entity(needed, entity);
            edit_import(needed, program, entity->text);
        }
    }
    for (guint i = program->entities->len; i-- > 0;) {
        if (!scope_find(needed->scope, ((Entity *)program->entities->pdata[i])->name)) {
            program_remove_entity(program, i);
        }
    }
}

static const char *assign_name(GHashTable *names, const char *old, const char *stem, unsigned number)
{
    char *name = g_strdup_printf("%%%s%u", stem, number);
    g_hash_table_insert(names, g_strdup(old), name);
    return name;
}

static void tidy_function(Program *program, Function *function)
{
    g_autoptr(GHashTable) names = text_table_new(g_free);
    for (guint i = 0; i < function->parameters->len; i++) {
        Parameter *parameter = FUNCTION_PARAMETER(function, i);
        parameter->name = text_intern(assign_name(names, parameter->name, "a", i));
    }
    for (guint b = 0, values = 0; b < function->blocks->len; b++) {
        Block *block = FUNCTION_BLOCK(function, b);
        g_autofree char *old_label = block->label;
        block->label = g_strdup(assign_name(names, old_label, "bb", b));
        for (guint i = 0; i < block->instructions->len; i++) {
            const Instruction *old = BLOCK_INSTRUCTION(block, i);
            if (old->name) {
                const char *name = assign_name(names, old->name, "v", values++);
                block_replace(block, i, instruction_new(name, old->text, program->scope));
            }
        }
    }
    edit_replace_uses(program, function, names);
}

/* Whether anything but its own body, such as an alias or a comdat, depends on the function's name. */
static bool is_named_outside(const Program *program, const Function *function)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (strstr(entity->text, function->name) ||
            (*entity->name == '$' && g_str_equal(entity->name + 1, function->name + 1))) {
            return true;
        }
    }
    return strstr(function->suffix, function->name) != NULL;
}

void edit_tidy_names(Program *program)
{
    /* A blockaddress names a label from anywhere. */
    g_autofree char *text = program_text(program);
    bool keeps_labels = strstr(text, "blockaddress(") != NULL;
    for (guint i = 0; !keeps_labels && i < program->functions->len; i++) {
        tidy_function(program, PROGRAM_FUNCTION(program, i));
    }
    Function *lone = program->functions->len == 1 ? PROGRAM_FUNCTION(program, 0) : NULL;
    if (lone && !scope_find(program->scope, "@f") && !is_named_outside(program, lone)) {
        edit_replace_use(program, lone, lone->name, "@f");
        lone->name = text_intern("@f");
    }
}

bool edit_is_kernel(const Function *function)
{
    return attributes_kernel_convention(function->prefix) != NULL;
}
