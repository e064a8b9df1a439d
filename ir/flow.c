/* The edits of edit.h that change control flow. */
#include "base/text.h"
#include "ir/edit.h"

#include "ir/syntax.h"

static GHashTable *blocks_by_label(const Function *function)
{
    GHashTable *blocks = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint b = 0; b < function->blocks->len; b++) {
        g_hash_table_insert(blocks, FUNCTION_BLOCK(function, b)->label, FUNCTION_BLOCK(function, b));
    }
    return blocks;
}

/* One entry for each edge. */
static GPtrArray *successors(GHashTable *blocks, const Block *block)
{
    GPtrArray *found = g_ptr_array_new();
    const Instruction *terminator = block_terminator(block);
    for (unsigned i = 0; i < terminator->operand_count; i++) {
        g_autofree char *label = instruction_operand(terminator, i);
        Block *successor = g_hash_table_lookup(blocks, label);
        if (successor && terminator->operands[i].type->kind == TYPE_LABEL) {
            g_ptr_array_add(found, successor);
        }
    }
    return found;
}

/* For each reachable block, the labels of the edges that come in. */
static GHashTable *incoming_edges(const Function *function)
{
    g_autoptr(GHashTable) blocks = blocks_by_label(function);
    GHashTable *incoming = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, FUNCTION_BLOCK(function, 0));
    g_hash_table_insert(incoming, FUNCTION_BLOCK(function, 0), g_ptr_array_new());
    while (pending->len) {
        Block *block = g_ptr_array_steal_index(pending, pending->len - 1);
        g_autoptr(GPtrArray) next = successors(blocks, block);
        for (guint i = 0; i < next->len; i++) {
            if (!g_hash_table_contains(incoming, next->pdata[i])) {
                g_hash_table_insert(incoming, next->pdata[i], g_ptr_array_new());
                g_ptr_array_add(pending, next->pdata[i]);
            }
            g_ptr_array_add(g_hash_table_lookup(incoming, next->pdata[i]), block->label);
        }
    }
    return incoming;
}

/* Lists each edge once, with the value that the phi had for it. */
static Instruction *phi_for_edges(const Instruction *phi, const GPtrArray *edges, Scope *scope)
{
    const char *first_entry = g_strrstr_len(phi->text, phi->operands[0].start, "[");
    g_autoptr(GString) text = g_string_new_len(phi->text, first_entry - phi->text);
    g_autoptr(GHashTable) entries = text_table_new(NULL);
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        g_hash_table_insert(entries, instruction_operand(phi, i), GUINT_TO_POINTER(i - 1));
    }
    for (guint e = 0; e < edges->len; e++) {
        g_autofree char *value =
            instruction_operand(phi, GPOINTER_TO_UINT(g_hash_table_lookup(entries, edges->pdata[e])));
        g_string_append_printf(text, "%s[ %s, %s ]", e ? ", " : "", value, (char *)edges->pdata[e]);
    }
    return instruction_new(phi->name, text->str, scope);
}

static bool is_phi(const Block *block, guint index)
{
    return index < block->instructions->len && instruction_is(BLOCK_INSTRUCTION(block, index), "phi") &&
           BLOCK_INSTRUCTION(block, index)->operand_count > 0;
}

void edit_repair_flow(Program *program, Function *function)
{
    g_autoptr(GHashTable) incoming = incoming_edges(function);
    for (guint b = function->blocks->len; b-- > 0;) {
        Block *block = FUNCTION_BLOCK(function, b);
        const GPtrArray *edges = g_hash_table_lookup(incoming, block);
        if (!edges) {
            g_ptr_array_remove_index(function->blocks, b);
            continue;
        }
        for (guint i = 0; is_phi(block, i); i++) {
            if (BLOCK_INSTRUCTION(block, i)->operand_count != 2 * edges->len) {
                block_replace(block, i, phi_for_edges(BLOCK_INSTRUCTION(block, i), edges, program->scope));
            }
        }
    }
}

/* The edges that left `old_label` now leave `block`. */
static void move_edges(Program *program, GHashTable *blocks, const Block *block, const char *old_label)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(names, (gpointer)old_label, block->label);
    g_autoptr(GPtrArray) next = successors(blocks, block);
    for (guint s = 0; s < next->len; s++) {
        Block *successor = next->pdata[s];
        for (guint i = 0; is_phi(successor, i); i++) {
            const Instruction *phi = BLOCK_INSTRUCTION(successor, i);
            g_autofree char *text = syntax_rename(phi->text, "%", names);
            if (text) {
                block_replace(successor, i, instruction_new(phi->name, text, program->scope));
            }
        }
    }
}

static void move_instructions(Block *from, guint index, Block *to)
{
    for (guint i = index; i < from->instructions->len; i++) {
        g_ptr_array_add(to->instructions, instruction_ref(BLOCK_INSTRUCTION(from, i)));
    }
    g_ptr_array_set_size(from->instructions, (gint)index);
}

Block *edit_split_block(Program *program, Function *function, Block *block, guint index, const char *label)
{
    guint position = 0;
    g_ptr_array_find(function->blocks, block, &position);
    Block *rest = function_insert_block(function, position + 1, label);
    move_instructions(block, index, rest);
    g_autoptr(GHashTable) blocks = blocks_by_label(function);
    move_edges(program, blocks, rest, block->label);
    return rest;
}

bool edit_merge_blocks(Program *program, Function *function)
{
    g_autoptr(GHashTable) blocks = blocks_by_label(function);
    g_autoptr(GHashTable) incoming = incoming_edges(function);
    g_autoptr(GPtrArray) emptied = g_ptr_array_new();
    for (guint b = 0; b < function->blocks->len; b++) {
        Block *block = FUNCTION_BLOCK(function, b);
        while (block->instructions->len && instruction_is(block_terminator(block), "br")) {
            g_autoptr(GPtrArray) next = successors(blocks, block);
            Block *only = next->len == 1 ? next->pdata[0] : NULL;
            const GPtrArray *edges = g_hash_table_lookup(incoming, only);
            if (!only || !edges || edges->len != 1 || only == block || is_phi(only, 0)) {
                break;
            }
            g_ptr_array_remove_index(block->instructions, block->instructions->len - 1);
            move_instructions(only, 0, block);
            move_edges(program, blocks, block, only->label);
            g_ptr_array_add(emptied, only);
        }
    }
    for (guint i = 0; i < emptied->len; i++) {
        g_ptr_array_remove(function->blocks, emptied->pdata[i]);
    }
    return emptied->len > 0;
}
