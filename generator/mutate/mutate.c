/* generator_mutate(): each mutation works at one place in a program. */
#include "generator/build/builder.h"
#include "generator/random.h"
#include "ir/edit.h"

#include "base/text.h"

#include <string.h>

enum {
    LARGE_PROGRAM = 50, /* instructions; beyond this a program only shrinks or changes */
    MAX_SPLICE = 8,
};

/* The cursor stands before `at`, which the mutation may change. */
typedef void (*Mutation)(Builder *builder, const Instruction *at, const Program *donor);

static bool is_changeable(const Instruction *instruction, unsigned index)
{
    const Operand *operand = &instruction->operands[index];
    /* Some intrinsics want a particular pointer, such as an alloca, or a modest length. */
    return !operand->is_fixed && type_is_plain(operand->type) &&
           !g_str_has_prefix(instruction->operation, "llvm.mem") &&
           !(instruction->callee && operand->type->kind == TYPE_POINTER) &&
           !(instruction->flags & FLAG_MUSTTAIL);
}

static void change_operand(Builder *builder, const Instruction *at, const Program *donor)
{
    (void)donor;
    unsigned index = random_below(builder->random, at->operand_count);
    if (!at->operand_count || !is_changeable(at, index)) {
        return;
    }
    const Type *type = at->operands[index].type;
    Role role = builder_role_of(at, index);
    g_autofree char *value = random_percent(builder->random, 40)
                                 ? constant_random(builder->random, type, role, at->operands[0].type->count)
                                 : NULL;
    value = value ? value : builder_obtain(builder, type, role, at->operands[0].type->count);
    if (value) {
        block_replace(builder->block, builder->index,
                      instruction_with_operand(at, index, value, builder->program->scope));
    }
}

/* Something that gives the type, from the values at hand. */
static const char *write_producer(Builder *builder, const Type *type, const Type *from)
{
    for (int tries = 0; tries < 30; tries++) {
        const Form *form = builder_choose_form(builder, tries % 2 ? type : from);
        const char *name = form && form->result == type ? builder_emit_form(builder, form) : NULL;
        if (name) {
            return name;
        }
    }
    return NULL;
}

/* Puts a new operation between an operand and its user. */
static void wrap_operand(Builder *builder, const Instruction *at, const Program *donor)
{
    (void)donor;
    unsigned index = random_below(builder->random, at->operand_count);
    if (!at->operand_count || !is_changeable(at, index)) {
        return;
    }
    const Type *type = at->operands[index].type;
    g_autofree char *old = instruction_operand(at, index);
    builder_add_value(builder, *old == '%' ? old : NULL, type, false);
    const char *name = write_producer(builder, type, type);
    if (name) {
        block_replace(builder->block, builder->index,
                      instruction_with_operand(at, index, name, builder->program->scope));
        BUILDER_VALUE(builder, builder->values->len - 1)->is_used = true;
    }
}

static void replace_instruction(Builder *builder, const Instruction *at, const char *value)
{
    g_ptr_array_remove_index(builder->block->instructions, builder->index);
    if (at->name) {
        edit_replace_use(builder->program, builder->function, at->name, value);
    }
}

static bool is_removable(const Instruction *instruction)
{
    return instruction_stands_alone(instruction) && !instruction_is(instruction, "alloca") &&
           !(instruction->flags & FLAG_MUSTTAIL) && (!instruction->name || type_is_plain(instruction->type));
}

/* Another operation on the same operands. */
static void swap_operation(Builder *builder, const Instruction *at, const Program *donor)
{
    (void)donor;
    if (!is_removable(at) || !at->name || !at->operand_count) {
        return;
    }
    for (unsigned i = at->operand_count; i-- > 0;) {
        g_autofree char *operand = instruction_operand(at, i);
        builder_add_value(builder, *operand == '%' ? operand : NULL, at->operands[i].type, false);
    }
    const char *name = write_producer(builder, at->type, at->operands[0].type);
    if (name) {
        BUILDER_VALUE(builder, builder->values->len - 1)->is_used = true;
        replace_instruction(builder, at, name);
    }
}

static void remove_instruction(Builder *builder, const Instruction *at, const Program *donor)
{
    (void)donor;
    const char *other = is_removable(at) && at->name ? builder_obtain_register(builder, at->type) : NULL;
    if (is_removable(at) && (other || !at->name)) {
        replace_instruction(builder, at, other);
    }
}

static void insert_code(Builder *builder, const Instruction *at, const Program *donor)
{
    (void)at;
    (void)donor;
    builder_write_code(builder, 1 + random_below(builder->random, 5));
}

static bool is_place_for_code(const Place *place)
{
    const Instruction *before = place->index ? BLOCK_INSTRUCTION(place->block, place->index - 1) : NULL;
    return !text_has_word("phi landingpad catchpad cleanuppad catchswitch", place->instruction->opcode) &&
           !instruction_is_debug(place->instruction) && !(before && (before->flags & FLAG_MUSTTAIL));
}

static bool random_place(const Program *program, GRand *random, Place *place)
{
    unsigned count = 0;
    for (Place at = {0}; program_next(program, &at);) {
        count++;
    }
    /* Each block ends in a place for code, so there is one at or after any start. */
    for (unsigned skipped = random_below(random, count); program_next(program, place);
         skipped -= skipped > 0) {
        if (!skipped && is_place_for_code(place)) {
            return true;
        }
    }
    return false;
}

/* The copy reads what the run itself made, and otherwise the values at hand. */
static void copy_instruction(Builder *builder, const Program *donor, const Instruction *original,
                             GHashTable *copies)
{
    g_autoptr(Instruction) copy = instruction_ref(original);
    for (unsigned i = 0; i < original->operand_count; i++) {
        g_autofree char *old = instruction_operand(original, i);
        if (!strpbrk(old, "%@")) {
            continue;
        }
        const char *value = g_hash_table_lookup(copies, old);
        value = value || !is_changeable(original, i)
                    ? value
                    : builder_obtain_register(builder, original->operands[i].type);
        if (!value) {
            return;
        }
        g_autoptr(Instruction) before = copy;
        copy = instruction_with_operand(before, i, value, donor->scope);
    }
    if (original->callee) {
        program_add_entity(builder->program, scope_find(donor->scope, original->callee));
    }
    const char *name = builder_emit(builder, copy->type, "%s", copy->text);
    if (name && original->name) {
        g_hash_table_insert(copies, original->name, (gpointer)name);
    }
}

static void splice(Builder *builder, const Instruction *at, const Program *donor)
{
    (void)at;
    Place from = {0};
    if (!donor || !random_place(donor, builder->random, &from) || builder->is_strict) {
        return;
    }
    g_autoptr(GHashTable) copies = g_hash_table_new(g_str_hash, g_str_equal);
    guint end = from.index + 2 + random_below(builder->random, MAX_SPLICE);
    for (guint i = from.index; i < MIN(end, from.block->instructions->len); i++) {
        const Instruction *original = BLOCK_INSTRUCTION(from.block, i);
        /* Metadata, attribute groups and named types belong to the donor. */
        const Entity *callee = scope_find(donor->scope, original->callee);
        bool is_portable =
            is_removable(original) && instruction_is_self_contained(original) &&
            (!instruction_is(original, "call") || (callee && callee->intrinsic && !*callee->attributes));
        if (is_portable) {
            copy_instruction(builder, donor, original, copies);
        }
    }
}

static const struct {
    Mutation apply;
    bool grows;
} mutations[] = {
    {change_operand},     {change_operand},     {change_operand},     {swap_operation},    {swap_operation},
    {remove_instruction}, {wrap_operand, true}, {wrap_operand, true}, {insert_code, true}, {splice, true},
};

static void mutate_once(const Generator *generator, Program *program, const Program *donor, bool is_large)
{
    Place place = {0};
    if (!random_place(program, generator->random, &place)) {
        return;
    }
    unsigned choice = random_below(generator->random, G_N_ELEMENTS(mutations));
    Mutation apply = is_large && mutations[choice].grows ? remove_instruction : mutations[choice].apply;
    g_autoptr(Instruction) at = instruction_ref(place.instruction);
    g_auto(Builder) builder = {0};
    builder_begin(&builder, generator, program, place.function, place.block, place.index);
    guint first = builder.values->len;
    apply(&builder, at, donor);
    if (mutations[choice].grows && apply != wrap_operand) {
        builder_keep_alive(&builder, first);
    }
}

Program *generator_mutate(const Generator *generator, const Program *program, const Program *donor)
{
    Program *mutant = generator_havoc(generator, program, donor);
    if (mutant) {
        return mutant;
    }
    mutant = program_copy(program);
    /* Compiling costs far more than mutating, so a mutant differs all over. */
    unsigned size = program_instruction_count(program);
    for (unsigned count = 1 + random_below(generator->random, 2 + MIN(size, LARGE_PROGRAM) / 2); count > 0;
         count--) {
        mutate_once(generator, mutant, donor, size > LARGE_PROGRAM);
    }
    edit_prune(mutant, true);
    return mutant;
}
