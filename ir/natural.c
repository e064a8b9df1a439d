#include "ir/natural.h"

#include "base/text.h"
#include "ir/edit.h"

static const Rewrite constants[] = {
    {"(@llvm\\.prefetch\\S*\\(.*, i32 )0\\)", "\\g<1>1)"},
    {"(@llvm\\.mem\\w+\\S*\\(.*, i\\d+ )\\d+(, i1 )", "\\g<1>16\\2"},
    {"(@llvm\\.mem\\w+\\S*\\(.*, i1 )true\\)", "\\g<1>false)"},
};

static const char *const types[][2] = {
    {"ptr addrspace(1)", "ptr"},
    {"ptr addrspace(2)", "ptr"},
    {"ptr addrspace(3)", "ptr"},
    {"ptr addrspace(4)", "ptr"},
    {"ptr addrspace(5)", "ptr"},
    {"i4", "i32"},
    {"i8", "i32"},
    {"i16", "i32"},
    {"i64", "i32"},
    {"i128", "i32"},
    {"half", "float"},
    {"bfloat", "float"},
    {"double", "float"},
};

const size_t natural_edit_count = 2 + G_N_ELEMENTS(constants) + G_N_ELEMENTS(types);

static char *replace_between(const char *text, const char *before, const char *from, const char *after,
                             const char *to)
{
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern = g_strconcat(before, escaped, after, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, to, 0, NULL);
}

static Program *parse_if_changed(const char *old, const char *text)
{
    return g_str_equal(old, text) ? NULL : program_parse(text);
}

Program *natural_retype(const Program *program, const Type *from, const Type *to)
{
    g_autofree char *text = program_annotated_text(program);
    g_autofree char *retyped =
        replace_between(text, "(?<![\\w.%@])", from->text, "(?!\\w| addrspace)", to->text);
    g_autofree char *renamed = replace_between(retyped, "(?:@llvm|\\G(?!\\A))[\\w.]*?\\.(?:v\\d+)?\\K",
                                               type_mangled(from), "(?=[.(])", type_mangled(to));
    return g_str_equal(text, retyped) ? NULL : program_parse(renamed);
}

/* An argument that one instruction takes twice invites a fold, and distracts. */
static Program *separate_arguments(const Program *original)
{
    g_autoptr(Program) program = program_copy(original);
    for (Place at = {0}; program_next(program, &at);) {
        for (unsigned i = 1; !instruction_is(at.instruction, "phi") && i < at.instruction->operand_count;
             i++) {
            g_autofree char *value = instruction_operand(at.instruction, i);
            if (g_str_has_prefix(value, "%a") && instruction_operand_is(at.instruction, i - 1, value)) {
                unsigned number = edit_first_free_number(at.function);
                const char *name = edit_add_argument(at.function, at.instruction->operands[i].type, &number);
                block_replace(at.block, at.index,
                              instruction_with_operand(at.instruction, i, name, program->scope));
                edit_tidy_names(program);
                return g_steal_pointer(&program);
            }
        }
    }
    return NULL;
}

bool natural_has_unused_result(const Program *program)
{
    g_autoptr(GHashTable) used = NULL;
    for (Place at = {0}; program_next(program, &at);) {
        if (!at.block_index && !at.index) {
            g_clear_pointer(&used, g_hash_table_unref);
            used = edit_used_names(at.function);
        }
        if (at.instruction->name && !instruction_is_atomic(at.instruction) && used &&
            !g_hash_table_contains(used, at.instruction->name)) {
            return true;
        }
    }
    return false;
}

static Program *return_last_value(const Program *original)
{
    g_autoptr(Program) program = program_copy(original);
    Function *function = program->functions->len == 1 ? PROGRAM_FUNCTION(program, 0) : NULL;
    Block *block = function && function->blocks->len == 1 ? FUNCTION_BLOCK(function, 0) : NULL;
    guint count = block ? block->instructions->len : 0;
    const Instruction *last = count > 1 ? BLOCK_INSTRUCTION(block, count - 2) : NULL;
    if (!last || !last->name || !last->type || function->result->kind != TYPE_VOID ||
        edit_is_kernel(function)) {
        return NULL;
    }
    g_autofree char *text = g_strdup_printf("ret %s %s", last->type->text, last->name);
    function->result = last->type;
    block_replace(block, count - 1, instruction_new(NULL, text, program->scope));
    return g_steal_pointer(&program);
}

Program *natural_edit(const Program *program, size_t index)
{
    if (index < 2) {
        return (index ? return_last_value : separate_arguments)(program);
    }
    index -= 2;
    if (index >= G_N_ELEMENTS(constants)) {
        const char *const *pair = types[index - G_N_ELEMENTS(constants)];
        /* Atomics belong in memory that threads share. */
        bool stays = false;
        for (Place at = {0}; g_str_equal(pair[1], "ptr") && program_next(program, &at);) {
            stays |= instruction_is_atomic(at.instruction);
        }
        return stays ? NULL : natural_retype(program, type_of(pair[0]), type_of(pair[1]));
    }
    g_autofree char *text = program_annotated_text(program);
    g_autofree char *changed = text_rewrite(text, &constants[index], 1);
    return parse_if_changed(text, changed);
}
