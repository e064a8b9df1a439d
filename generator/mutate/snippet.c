#include "generator/mutate/snippet.h"

#include "generator/build/extract.h"
#include "ir/syntax.h"

enum {
    MAX_SLICE = 20, /* instructions */
};

/* Metadata, attribute groups and named types would have to be carried along, and could clash. */
static bool has_only_simple_entities(const Program *program)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if ((entity->kind != ENTITY_DECLARATION && entity->kind != ENTITY_GLOBAL) ||
            (entity->kind == ENTITY_GLOBAL && syntax_mentions_global(entity->text + 1))) {
            return false;
        }
    }
    for (guint i = 0; i < program->functions->len; i++) {
        if (syntax_mentions_global(PROGRAM_FUNCTION(program, i)->suffix)) {
            return false;
        }
    }
    return !scope_find(program->scope, "@f");
}

static bool fits_snippet(const Instruction *instruction)
{
    if (instruction_is(instruction, "call")) {
        return instruction->operation != instruction->opcode && instruction_stands_alone(instruction);
    }
    return !instruction_is(instruction, "alloca") && instruction_stands_alone(instruction);
}

bool snippet_is(const Program *program)
{
    if (program->functions->len != 1 || PROGRAM_FUNCTION(program, 0)->blocks->len != 1 ||
        PROGRAM_FUNCTION(program, 0)->is_variadic || !has_only_simple_entities(program)) {
        return false;
    }
    const Block *block = SNIPPET_BLOCK(program);
    for (guint i = 0; i + 1 < block->instructions->len; i++) {
        if (!fits_snippet(BLOCK_INSTRUCTION(block, i))) {
            return false;
        }
    }
    return block->instructions->len > 1 && instruction_is(block_terminator(block), "ret");
}

guint snippet_root_index(const Program *snippet)
{
    const Block *block = SNIPPET_BLOCK(snippet);
    guint last = block->instructions->len - 2;
    const Instruction *store = BLOCK_INSTRUCTION(block, last);
    const char *before = last ? BLOCK_INSTRUCTION(block, last - 1)->name : NULL;
    return last - (before && instruction_is(store, "store") && store->flags & FLAG_VOLATILE &&
                   instruction_operand_is(store, 0, before));
}

const Instruction *snippet_root(const Program *snippet)
{
    return BLOCK_INSTRUCTION(SNIPPET_BLOCK(snippet), snippet_root_index(snippet));
}

const char *snippet_attributes(const Parameter *parameter)
{
    static const char *const portable[] = {"inreg ", "zeroext ", "signext ", NULL};
    return g_strv_contains(portable, parameter->attributes) ? parameter->attributes : "";
}

typedef struct {
    const Function *from;
    GPtrArray *code; /* its instructions */
    Function *to;
    guint kept[MAX_SLICE]; /* positions in `code`, nearest to the root first */
    guint count;
} Slice;

static bool is_kept(const Slice *slice, guint position)
{
    for (guint i = 0; i < slice->count; i++) {
        if (slice->kept[i] == position) {
            return true;
        }
    }
    return false;
}

static const Parameter *find_parameter(const Function *function, const Instruction *user, unsigned index)
{
    for (guint i = 0; i < function->parameters->len; i++) {
        if (instruction_operand_is(user, index, FUNCTION_PARAMETER(function, i)->name)) {
            return FUNCTION_PARAMETER(function, i);
        }
    }
    return NULL;
}

/* Keeps what defines the operand, or makes it a parameter. False if neither will do. */
static bool supply(Slice *slice, guint user_position, unsigned index)
{
    const Instruction *user = slice->code->pdata[user_position];
    if (find_parameter(slice->to, user, index)) {
        return true;
    }
    for (guint at = slice->code->len; at-- > 0;) {
        const Instruction *definition = slice->code->pdata[at];
        if (!definition->name || !instruction_operand_is(user, index, definition->name)) {
            continue;
        }
        /* The blocks of a user's function may be in any order. */
        if (at >= user_position && !instruction_is(definition, "phi")) {
            return false;
        }
        if (is_kept(slice, at)) {
            return true;
        }
        if (slice->count < MAX_SLICE && fits_snippet(definition)) {
            slice->kept[slice->count++] = at;
            return true;
        }
        if (instruction_is(definition, "alloca")) {
            return false;
        }
    }
    const Parameter *original = find_parameter(slice->from, user, index);
    g_autofree char *name = instruction_operand(user, index);
    function_add_parameter(slice->to, user->operands[index].type,
                           original ? snippet_attributes(original) : "", name);
    return type_is_plain(user->operands[index].type);
}

static bool gather(Slice *slice)
{
    for (guint i = 0; i < slice->count; i++) {
        const Instruction *user = slice->code->pdata[slice->kept[i]];
        for (unsigned k = 0; k < user->operand_count; k++) {
            if (instruction_operand_is_register(user, k) && !supply(slice, slice->kept[i], k)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_used(const GPtrArray *code, const Instruction *value)
{
    for (guint i = 0; value->name && i < code->len; i++) {
        const Instruction *user = code->pdata[i];
        for (unsigned k = 0; k < user->operand_count; k++) {
            if (instruction_operand_is(user, k, value->name)) {
                return true;
            }
        }
    }
    return false;
}

static void append(Program *program, const Program *from, const Instruction *instruction)
{
    g_ptr_array_add(SNIPPET_BLOCK(program)->instructions, instruction_ref(instruction));
    if (syntax_mentions_global(instruction->text)) {
        edit_import(program, from, instruction->text);
    }
}

Program *snippet_slice(const Program *program, guint function_index, guint ordinal, const Backend *backend)
{
    const Function *from = PROGRAM_FUNCTION(program, function_index);
    g_autoptr(GPtrArray) code = g_ptr_array_new();
    for (guint b = 0; b < from->blocks->len; b++) {
        g_ptr_array_extend(code, FUNCTION_BLOCK(from, b)->instructions, NULL, NULL);
    }
    const Instruction *root = ordinal < code->len ? code->pdata[ordinal] : NULL;
    if (!root || !fits_snippet(root) || !has_only_simple_entities(program)) {
        return NULL;
    }
    g_autoptr(Program) snippet = program_new();
    Slice slice = {from, code, program_add_function(snippet, "@f"), {ordinal}, 1};
    slice.to->prefix = edit_is_kernel(from) ? from->prefix : slice.to->prefix;
    slice.to->suffix = from->suffix;
    Block *block = function_insert_block(slice.to, 0, "%entry");
    bool needs_store = is_used(code, root);
    if (!gather(&slice) || (needs_store && !type_is_plain(root->type))) {
        return NULL;
    }
    for (guint at = 0; at <= ordinal; at++) {
        if (is_kept(&slice, at)) {
            append(snippet, program, code->pdata[at]);
        }
    }
    if (needs_store) {
        const Type *pointer = extract_result_pointer(backend);
        unsigned number = edit_first_free_number(slice.to);
        g_autofree char *store =
            g_strdup_printf("store volatile %s %s, %s %s", root->type->text, root->name, pointer->text,
                            edit_add_argument(slice.to, pointer, &number));
        g_ptr_array_add(block->instructions, instruction_new(NULL, store, NULL));
    }
    g_ptr_array_add(block->instructions, instruction_ref(instruction_constant("ret void")));
    return g_steal_pointer(&snippet);
}
