/* Passes over functions, blocks, instructions and operands. What they take away becomes an argument. */
#include "triage/reduce/passes.h"

#include "generator/build/extract.h"
#include "ir/syntax.h"

bool proposal_takes(Proposal *proposal)
{
    return proposal->visited++ - proposal->first < proposal->count;
}

/* If anything mentions the function, its signature has to stay. */
static bool has_free_signature(const Program *program, const Function *function)
{
    for (Place at = {0}; program_next(program, &at);) {
        if (syntax_mentions(at.instruction->text, function->name)) {
            return false;
        }
    }
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_GLOBAL && syntax_mentions(entity->text, function->name)) {
            return false;
        }
    }
    return true;
}

static bool can_be_argument(const Type *type)
{
    return type && type->kind != TYPE_VOID && !syntax_is_word(type->text, "token");
}

void pass_drop_functions(Proposal *proposal)
{
    Program *program = proposal->program;
    for (guint f = 0; f < program->functions->len; f++) {
        if (proposal_takes(proposal)) {
            g_autofree char *declaration = function_declaration(PROGRAM_FUNCTION(program, f));
            program_add_line(program, declaration);
            g_ptr_array_remove_index(program->functions, f--);
        }
    }
}

static void set_terminator(Proposal *proposal, Block *block, const char *text)
{
    block_replace(block, block->instructions->len - 1, instruction_new(NULL, text, proposal->program->scope));
}

static void take_branch(Proposal *proposal, bool takes_last)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(proposal->program, f);
        for (guint b = 0; b < function->blocks->len; b++) {
            const Instruction *jump = block_terminator(FUNCTION_BLOCK(function, b));
            if (jump->operand_count > 2 && (instruction_is(jump, "br") || instruction_is(jump, "switch")) &&
                proposal_takes(proposal)) {
                g_autofree char *label = instruction_operand(jump, takes_last ? jump->operand_count - 1 : 1);
                g_autofree char *text = g_strconcat("br label ", label, NULL);
                set_terminator(proposal, FUNCTION_BLOCK(function, b), text);
            }
        }
        edit_repair_flow(proposal->program, function);
    }
}

void pass_take_first_branch(Proposal *proposal)
{
    take_branch(proposal, false);
}

void pass_take_last_branch(Proposal *proposal)
{
    take_branch(proposal, true);
}

/* Its operands are the condition, the default, and a value and a label for each case. */
static char *without_cases(Proposal *proposal, const Instruction *jump)
{
    const Operand *operands = jump->operands;
    GString *text =
        g_string_append(g_string_new_len(jump->text, operands[1].start + operands[1].length), " [");
    for (unsigned i = 2; i + 1 < jump->operand_count; i += 2) {
        if (!proposal_takes(proposal)) {
            g_string_append_printf(text, " %s ", operands[i].type->text);
            g_string_append_len(text, jump->text + operands[i].start,
                                operands[i + 1].start + operands[i + 1].length - operands[i].start);
        }
    }
    if (g_str_has_suffix(text->str, " [")) {
        g_string_printf(text, "br label %.*s", (int)operands[1].length, jump->text + operands[1].start);
        return g_string_free(text, FALSE);
    }
    return g_string_free(g_string_append(text, " ]"), FALSE);
}

void pass_drop_cases(Proposal *proposal)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(proposal->program, f);
        for (guint b = 0; b < function->blocks->len; b++) {
            const Instruction *jump = block_terminator(FUNCTION_BLOCK(function, b));
            if (jump->operand_count > 2 && instruction_is(jump, "switch")) {
                g_autofree char *text = without_cases(proposal, jump);
                set_terminator(proposal, FUNCTION_BLOCK(function, b), text);
            }
        }
        edit_repair_flow(proposal->program, function);
    }
}

static void return_argument(Proposal *proposal, Function *function, Block *block)
{
    unsigned number = edit_first_free_number(function);
    g_autofree char *text = function->result->kind == TYPE_VOID
                                ? g_strdup("ret void")
                                : g_strdup_printf("ret %s %s", function->result->text,
                                                  edit_add_argument(function, function->result, &number));
    set_terminator(proposal, block, text);
}

void pass_return_early(Proposal *proposal)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(proposal->program, f);
        bool may_return =
            function->result->kind == TYPE_VOID || has_free_signature(proposal->program, function);
        for (guint b = 0; may_return && b < function->blocks->len; b++) {
            const Instruction *jump = block_terminator(FUNCTION_BLOCK(function, b));
            if (jump->operand_count && !jump->name && !instruction_is(jump, "ret") &&
                proposal_takes(proposal)) {
                return_argument(proposal, function, FUNCTION_BLOCK(function, b));
            }
        }
        edit_repair_flow(proposal->program, function);
    }
}

void pass_merge_blocks(Proposal *proposal)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        if (proposal_takes(proposal)) {
            edit_merge_blocks(proposal->program, PROGRAM_FUNCTION(proposal->program, f));
        }
    }
}

static void drop_instructions_of(Proposal *proposal, Function *function)
{
    bool is_free = has_free_signature(proposal->program, function);
    g_autoptr(GPtrArray) dropped = g_ptr_array_new_with_free_func((GDestroyNotify)instruction_unref);
    for (guint b = 0; b < function->blocks->len; b++) {
        GPtrArray *instructions = FUNCTION_BLOCK(function, b)->instructions;
        guint kept = 0;
        for (guint i = 0; i < instructions->len; i++) {
            Instruction *instruction = g_steal_pointer(&instructions->pdata[i]);
            if (i + 1 < instructions->len && proposal_takes(proposal)) {
                g_ptr_array_add(dropped, instruction);
            } else {
                instructions->pdata[kept++] = instruction;
            }
        }
        while (instructions->len > kept) {
            g_ptr_array_steal_index(instructions, instructions->len - 1);
        }
    }
    g_autoptr(GHashTable) used = dropped->len ? edit_used_names(function) : NULL;
    for (guint i = 0; i < dropped->len; i++) {
        const Instruction *instruction = dropped->pdata[i];
        if (!instruction->name || !can_be_argument(instruction->type) ||
            !g_hash_table_contains(used, instruction->name)) {
            continue;
        }
        /* The argument takes over the name, so no use has to change. */
        if (is_free) {
            function_add_parameter(function, instruction->type, "", instruction->name);
        } else if (instruction->type->scalar->kind != TYPE_POINTER) {
            edit_replace_use(proposal->program, function, instruction->name, "zeroinitializer");
        }
    }
}

void pass_drop_instructions(Proposal *proposal)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        drop_instructions_of(proposal, PROGRAM_FUNCTION(proposal->program, f));
    }
}

static bool drop_unused_values(Function *function)
{
    g_autoptr(GHashTable) used = edit_used_names(function);
    bool changed = false;
    for (guint b = 0; b < function->blocks->len; b++) {
        GPtrArray *instructions = FUNCTION_BLOCK(function, b)->instructions;
        for (guint i = instructions->len - 1; i-- > 0;) {
            const Instruction *instruction = instructions->pdata[i];
            if (instruction->name && !g_hash_table_contains(used, instruction->name) &&
                !instruction_is_atomic(instruction)) {
                g_ptr_array_remove_index(instructions, i);
                changed = true;
            }
        }
    }
    return changed;
}

void pass_drop_dead_code(Proposal *proposal)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        for (bool changes = proposal_takes(proposal); changes;) {
            changes = drop_unused_values(PROGRAM_FUNCTION(proposal->program, f));
        }
    }
}

/* Unlike an argument, an operand keeps the chain whole. */
void pass_forward_operand(Proposal *proposal)
{
    for (Place at = {0}; program_next(proposal->program, &at);) {
        for (unsigned i = 0; at.instruction->name && i < at.instruction->operand_count; i++) {
            if (at.instruction->operands[i].type == at.instruction->type &&
                !instruction_is_terminator(at.instruction) &&
                (instruction_operand_is_register(at.instruction, i) ||
                 instruction_is(at.instruction, "phi")) &&
                proposal_takes(proposal)) {
                g_autofree char *value = instruction_operand(at.instruction, i);
                edit_replace_use(proposal->program, at.function, at.instruction->name, value);
                g_ptr_array_remove_index(at.block->instructions, at.index);
                return;
            }
        }
    }
}

/* Ends the function before `at`, returning `value` if there is one. */
static void end_before(Proposal *proposal, const Place *at, const Instruction *value)
{
    g_autoptr(Instruction) held = value ? instruction_ref(value) : NULL;
    Function *function = at->function;
    const Backend *backend = target_backend(proposal->target);
    g_ptr_array_set_size(at->block->instructions, (gint)at->index);
    /* The result's attributes may not fit its new type. */
    function->prefix = backend->has_only_kernels ? function->prefix : "";
    extract_finish_with(proposal->program, function, at->block, held, backend);
    edit_repair_flow(proposal->program, function);
    for (guint b = 0; b < function->blocks->len; b++) {
        Block *block = FUNCTION_BLOCK(function, b);
        if (block != at->block && instruction_is(block_terminator(block), "ret")) {
            return_argument(proposal, function, block);
        }
    }
    while (value && drop_unused_values(function)) {
    }
}

void pass_return_value(Proposal *proposal)
{
    const Instruction *previous = NULL;
    for (Place at = {0}; program_next(proposal->program, &at); previous = at.instruction) {
        const Instruction *value =
            at.index && previous && previous->name && can_be_argument(previous->type) ? previous : NULL;
        bool is_chunk = value || instruction_is(at.instruction, "ret");
        if (!is_chunk || instruction_is(at.instruction, "phi")) {
            continue;
        }
        /* Before a `ret` there are two ways: with the last value, and with none. */
        for (int way = !value; way <= instruction_is(at.instruction, "ret"); way++) {
            if (proposal_takes(proposal) && has_free_signature(proposal->program, at.function)) {
                end_before(proposal, &at, way ? NULL : value);
                return;
            }
        }
    }
}

static bool is_parameter(const Function *function, const char *value)
{
    for (guint i = 0; i < function->parameters->len; i++) {
        if (g_str_equal(FUNCTION_PARAMETER(function, i)->name, value)) {
            return true;
        }
    }
    return false;
}

void pass_operands_to_arguments(Proposal *proposal)
{
    for (Place at = {0}; program_next(proposal->program, &at);) {
        for (unsigned i = 0; i < at.instruction->operand_count; i++) {
            const Operand *operand = &at.instruction->operands[i];
            g_autofree char *value = instruction_operand(at.instruction, i);
            if (!operand->is_fixed && !is_parameter(at.function, value) && proposal_takes(proposal) &&
                has_free_signature(proposal->program, at.function)) {
                unsigned number = edit_first_free_number(at.function);
                const char *argument = edit_add_argument(at.function, operand->type, &number);
                at.instruction =
                    instruction_with_operand(at.instruction, i, argument, proposal->program->scope);
                block_replace(at.block, at.index, at.instruction);
            }
        }
    }
}

void pass_drop_parameters(Proposal *proposal)
{
    for (guint f = 0; f < proposal->program->functions->len; f++) {
        Function *function = PROGRAM_FUNCTION(proposal->program, f);
        g_autoptr(GHashTable) used = edit_used_names(function);
        for (guint i = has_free_signature(proposal->program, function) ? function->parameters->len : 0;
             i-- > 0;) {
            if (!g_hash_table_contains(used, FUNCTION_PARAMETER(function, i)->name) &&
                proposal_takes(proposal)) {
                g_array_remove_index(function->parameters, i);
            }
        }
    }
}
