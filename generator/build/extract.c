#include "generator/build/extract.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/syntax.h"

const Type *extract_result_pointer(const Backend *backend)
{
    return type_pointer(backend->address_spaces ? strtoul(backend->address_spaces, NULL, 10) : 0);
}

void extract_finish_with(Program *program, Function *function, Block *block, const Instruction *value,
                         const Backend *backend)
{
    const Type *type =
        value && value->name && !syntax_is_word(value->type->text, "token") ? value->type : NULL;
    if (type && edit_is_kernel(function)) {
        unsigned number = edit_first_free_number(function);
        const Type *pointer = extract_result_pointer(backend);
        g_autofree char *store = g_strdup_printf("store %s %s, %s %s", type->text, value->name, pointer->text,
                                                 edit_add_argument(function, pointer, &number));
        g_ptr_array_add(block->instructions, instruction_new(NULL, store, program->scope));
        type = NULL;
    }
    function->result = type ? type : type_of("void");
    g_autofree char *text =
        type ? g_strdup_printf("ret %s %s", type->text, value->name) : g_strdup("ret void");
    g_ptr_array_add(block->instructions, instruction_new(NULL, text, program->scope));
}

void extract_pass_in_memory(Program *program, Function *function, const Backend *backend)
{
    Block *block = FUNCTION_BLOCK(function, 0);
    const Type *pointer = extract_result_pointer(backend);
    unsigned number = edit_first_free_number(function);
    const char *address = edit_add_argument(function, pointer, &number);
    const Instruction *last = block_terminator(block);
    if (last->operand_count) {
        g_autofree char *store =
            g_strdup_printf("store %s, %s %s", last->text + strlen("ret "), pointer->text, address);
        block_replace(block, block->instructions->len - 1, instruction_new(NULL, store, program->scope));
        extract_finish_with(program, function, block, NULL, backend);
    }
    for (guint i = function->parameters->len; i-- > 0;) {
        const Parameter *parameter = FUNCTION_PARAMETER(function, i);
        if (parameter->type->kind == TYPE_VECTOR) {
            g_autofree char *load =
                g_strdup_printf("load volatile %s, %s %s", parameter->type->text, pointer->text, address);
            g_ptr_array_insert(block->instructions, 0,
                               instruction_new(parameter->name, load, program->scope));
            g_array_remove_index(function->parameters, i);
        }
    }
}

Program *extract_instruction(const Program *from, const Function *parent, const Instruction *instruction,
                             const Backend *backend, bool keep_constants)
{
    Program *program = program_new();
    Function *function = program_add_function(program, "");
    if (backend->has_only_kernels) {
        g_autofree char *prefix = g_strconcat(backend->kernel_convention, " ", NULL);
        function->prefix = text_intern(prefix);
    }
    /* The parent's group holds its CPU and features. */
    const char *group = parent ? attributes_group_of(parent->suffix) : NULL;
    g_autofree char *suffix = g_strconcat(group                                ? " "
                                          : instruction->flags & FLAG_STRICTFP ? " strictfp"
                                                                               : "",
                                          group, NULL);
    function->suffix = text_intern(suffix);

    g_autoptr(GString) text = g_string_new(NULL);
    size_t copied = 0;
    unsigned number = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        bool is_global = instruction->text[operand->start] == '@';
        if (!operand->is_fixed &&
            (!keep_constants || is_global || instruction_operand_is_register(instruction, i))) {
            g_string_append_len(text, instruction->text + copied, (gssize)(operand->start - copied));
            g_string_append(text, edit_add_argument(function, operand->type, &number));
            copied = operand->start + operand->length;
        }
    }
    g_string_append_len(text, instruction->text + copied,
                        (gssize)(instruction_code_length(instruction) - copied));
    edit_import(program, from, text->str);
    edit_import(program, from, function->suffix);
    edit_import(program, from, instruction->type->text);

    Block *block = function_insert_block(function, 0, "%entry");
    Instruction *alone = instruction_new(instruction->name ? "%v0" : NULL, text->str, program->scope);
    g_ptr_array_add(block->instructions, alone);
    extract_finish_with(program, function, block, alone, backend);
    function->name = program_unused_name(program, "@f");
    return program;
}
