/* Writes code with a shape: runs of operations, branches, switches and loops. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/edit.h"

enum {
    MAX_ARMS = 6,
    MAX_CASES = 40,
    MAX_PHIS = 2,
};

/* Cuts the block at the cursor, which stays at the end of the first part. Returns the second. */
static Block *cut(Builder *builder)
{
    return edit_split_block(builder->program, builder->function, builder->block, builder->index,
                            builder_new_name(builder, 'b'));
}

static Block *block_before(Builder *builder, const Block *next)
{
    guint position = 0;
    g_ptr_array_find(builder->function->blocks, next, &position);
    return function_insert_block(builder->function, position, builder_new_name(builder, 'b'));
}

static void move_to(Builder *builder, Block *block)
{
    builder->block = block;
    builder->index = 0;
}

/* Parameters that were added meanwhile still dominate everything. */
static void forget_values_from(Builder *builder, guint first)
{
    for (guint i = builder->values->len; i-- > first;) {
        if (BUILDER_VALUE(builder, i)->name[1] != 'a') {
            g_array_remove_index(builder->values, i);
        }
    }
}

/* Earlier passes leave conditions that are known, and the back end has to fold them. */
static char *condition(Builder *builder, const Type *type)
{
    const char *name = random_percent(builder->random, builder->style.constant_percent / 4)
                           ? NULL
                           : builder_obtain_register(builder, type);
    return name ? g_strdup(name) : constant_random(builder->random, type, ROLE_VALUE, 0);
}

/* Front ends join conditions, and the back end takes them apart again. */
static char *branch_condition(Builder *builder)
{
    const Type *flag = type_of("i1");
    g_autofree char *first = condition(builder, flag);
    g_autofree char *second = random_percent(builder->random, 30) ? condition(builder, flag) : NULL;
    unsigned way = random_below(builder->random, 5);
    const char *joined =
        !second   ? NULL
        : way < 3 ? builder_emit(builder, flag, "%s i1 %s, %s",
                                 way == 0   ? "and"
                                 : way == 1 ? "or"
                                            : "xor",
                                 first, second)
                  : builder_emit(builder, flag,
                                 way == 3 ? "select i1 %s, i1 %s, i1 false" : "select i1 %s, i1 true, i1 %s",
                                 first, second);
    return joined ? g_strdup(joined) : g_steal_pointer(&first);
}

typedef struct {
    unsigned count;
    const Type *types[MAX_PHIS];
    GString *entries[MAX_PHIS];
} Phis;

static Phis phis_new(Builder *builder)
{
    Phis phis = {random_below(builder->random, MAX_PHIS + 1)};
    for (unsigned i = 0; i < phis.count; i++) {
        phis.types[i] = random_percent(builder->random, 20) ? type_of("i1") : builder_current_type(builder);
        phis.entries[i] = g_string_new(NULL);
        if (!steering_allows_parameter(builder->generator->steering, phis.types[i], builder->random)) {
            phis.types[i] = type_of("i32");
        }
    }
    return phis;
}

/* Obtains the values that flow out of the current block. */
static void phis_add_edge(Builder *builder, Phis *phis)
{
    for (unsigned i = 0; i < phis->count; i++) {
        g_autofree char *value = builder_any_value(builder, phis->types[i]);
        g_string_append_printf(phis->entries[i], "%s[ %s, %s ]", phis->entries[i]->len ? ", " : "", value,
                               builder->block->label);
        for (guint v = 0; v < builder->values->len; v++) {
            BUILDER_VALUE(builder, v)->is_used |= g_str_equal(BUILDER_VALUE(builder, v)->name, value);
        }
    }
}

/* Only the first target may be the block with the phis, so only the others get several cases. */
static void write_switch(Builder *builder, Block *const *targets, unsigned count, const char *value,
                         const Type *type)
{
    GRand *random = builder->random;
    g_autoptr(GString) cases = g_string_new(NULL);
    unsigned stride = random_percent(random, 60) ? 1 : 1 + random_below(random, 20);
    unsigned total = count - 1 + (random_percent(random, 30) ? random_below(random, MAX_CASES) : 0);
    int first = random_percent(random, 70) ? 0 : (int)random_below(random, 200) - 100;
    unsigned room = type->bits < 16 ? 1U << type->bits : G_MAXUINT16;
    stride = stride * total < room ? stride : 1;
    for (unsigned i = 0; i < MIN(total, room); i++) {
        const Block *target = targets[1 + (i + 1 < count ? i : random_below(random, count - 1))];
        g_autofree char *label = constant_splat(type, first + (int)(i * stride));
        g_assert(target);
        g_string_append_printf(cases, " %s %s, label %s", type->text, label, target->label);
    }
    builder_put(builder, NULL, "switch %s %s, label %s [%s ]", type->text, value, targets[0]->label,
                cases->str);
}

/* A computed goto. False if the target or steering objects. */
static bool write_indirect_jump(Builder *builder, Block *const *targets, const char *value)
{
    const Generator *generator = builder->generator;
    if (builder->dialect->backend->is_gpu || generator->runnable ||
        !steering_allows_words(generator->steering, "indirectbr", builder->random)) {
        return false;
    }
    const char *pointer = type_pointer(builder->dialect->program_space)->text;
    const char *name = builder_new_name(builder, 'v');
    builder_put(builder, name, "select i1 %s, %s blockaddress(%s, %s), %s blockaddress(%s, %s)", value,
                pointer, builder->function->name, targets[0]->label, pointer, builder->function->name,
                targets[1]->label);
    BUILDER_VALUE(builder, builder->values->len - 1)->is_used = true;
    builder_put(builder, NULL, "indirectbr %s %s, [label %s, label %s]", pointer, name, targets[0]->label,
                targets[1]->label);
    return true;
}

static void write_jump(Builder *builder, Block *const *targets, unsigned count, const char *value,
                       const Type *type)
{
    if (count == 1) {
        builder_put(builder, NULL, "br label %s", targets[0]->label);
        return;
    }
    g_assert(targets[1]);
    if (type->bits > 1) {
        write_switch(builder, targets, count, value, type);
    } else if (!random_percent(builder->random, 4) || !write_indirect_jump(builder, targets, value)) {
        builder_put(builder, NULL, "br i1 %s, label %s, label %s", value, targets[1]->label,
                    targets[0]->label);
    }
}

/* One way on is a plain jump, two are an if, and more a switch. They meet again in phis. */
void builder_write_branch(Builder *builder, unsigned size, const char *flag)
{
    static const unsigned ways[] = {1, 2, 2, 2, 2, 2, 3, MAX_ARMS};
    static const unsigned widths[] = {8, 16, 32, 32, 32, 64, 64, 3, 12, 33, 128};
    unsigned count = flag ? 2 : ways[random_below(builder->random, G_N_ELEMENTS(ways))];
    const Type *type =
        type_integer(count > 2 ? widths[random_below(builder->random, G_N_ELEMENTS(widths))] : 1);
    g_autofree char *value = flag        ? g_strdup(flag)
                             : count > 2 ? condition(builder, type)
                             : count > 1 ? branch_condition(builder)
                                         : NULL;
    Phis phis = phis_new(builder);
    bool has_direct_edge = count == 1 || random_percent(builder->random, 50);
    if (has_direct_edge) {
        phis_add_edge(builder, &phis);
    }
    Block *join = cut(builder);
    Block *targets[MAX_ARMS] = {join};
    for (unsigned i = has_direct_edge; i < count; i++) {
        targets[i] = block_before(builder, join);
    }
    write_jump(builder, targets, count, value, type);
    for (unsigned i = has_direct_edge; i < count; i++) {
        guint first = builder->values->len;
        move_to(builder, targets[i]);
        builder_write_code(builder, random_below(builder->random, 2) + size / count);
        bool is_dead_end = i > 0 && !builder->generator->runnable && random_percent(builder->random, 6);
        if (!is_dead_end) {
            phis_add_edge(builder, &phis);
        }
        builder_keep_alive(builder, first);
        if (is_dead_end) {
            program_add_line(builder->program, "declare void @llvm.trap()");
            builder_put(builder, NULL, "call void @llvm.trap()%s", builder->is_strict ? " strictfp" : "");
            builder_put(builder, NULL, "unreachable");
        } else {
            builder_put(builder, NULL, "br label %s", join->label);
        }
        forget_values_from(builder, first);
    }
    move_to(builder, join);
    for (unsigned i = 0; i < phis.count; i++) {
        builder_put(builder, builder_new_name(builder, 'v'), "phi %s %s", phis.types[i]->text,
                    phis.entries[i]->str);
        g_string_free(phis.entries[i], TRUE);
    }
}

/* The condition of a loop that counts in its first phi, whose edge from here is then `*next`. */
static char *count_round(Builder *builder, const char *counter, const Type *type, const char **next)
{
    GRand *random = builder->random;
    bool is_bounded = builder->generator->runnable != NULL;
    g_autofree char *step =
        is_bounded || random_percent(random, 60) ? constant_splat(type, 1) : builder_any_value(builder, type);
    g_autofree char *limit = is_bounded ? constant_splat(type, 2 + (int)random_below(random, 4))
                                        : builder_any_value(builder, type);
    g_autofree char *predicate = random_item(random, "ult slt ne", ' ');
    const char *again = builder_new_name(builder, 'v');
    *next = builder_new_name(builder, 'v');
    builder_put(builder, *next, "add %s%s %s, %s", random_percent(random, 30) && is_bounded ? "nsw " : "",
                type->text, counter, step);
    builder_put(builder, again, "icmp %s %s %s, %s", predicate, type->text, *next, limit);
    return g_strdup(again);
}

static void write_loop(Builder *builder, unsigned size)
{
    static const unsigned widths[] = {32, 32, 64, 64, 16, 8, 33};
    bool is_counted = builder->generator->runnable || random_percent(builder->random, 60);
    const Type *type = type_integer(widths[random_below(builder->random, G_N_ELEMENTS(widths))]);
    const char *counter = builder_new_name(builder, 'v');
    Phis phis = phis_new(builder);
    phis_add_edge(builder, &phis);
    const Block *before = builder->block;
    Block *exit = cut(builder);
    Block *header = block_before(builder, exit);
    builder_put(builder, NULL, "br label %s", header->label);
    move_to(builder, header);
    for (unsigned i = 0; i < phis.count; i++) {
        builder_put(builder, builder_new_name(builder, 'v'), "phi %s %s", phis.types[i]->text,
                    phis.entries[i]->str);
    }
    if (is_counted) {
        builder_put(builder, counter, "phi %s [ 0, %s ]", type->text, before->label);
    }
    /* An instruction must follow the cursor, in case the body cuts its block. */
    builder_put(builder, NULL, "unreachable");
    builder->index--;
    builder_write_code(builder, size);
    const char *next = NULL;
    g_autofree char *again =
        is_counted ? count_round(builder, counter, type, &next) : branch_condition(builder);
    phis_add_edge(builder, &phis);
    g_ptr_array_remove_index(builder->block->instructions, builder->index);
    builder_put(builder, NULL, "br i1 %s, label %s, label %s", again, header->label, exit->label);
    for (unsigned i = 0; i < phis.count; i++) {
        g_autofree char *text = g_strdup_printf("phi %s %s", phis.types[i]->text, phis.entries[i]->str);
        block_replace(header, i,
                      instruction_new(BLOCK_INSTRUCTION(header, i)->name, text, builder->program->scope));
        g_string_free(phis.entries[i], TRUE);
    }
    if (is_counted) {
        g_autofree char *text = g_strdup_printf("phi %s [ 0, %s ], [ %s, %s ]", type->text, before->label,
                                                next, builder->block->label);
        block_replace(header, phis.count, instruction_new(counter, text, builder->program->scope));
    }
    move_to(builder, exit);
}

/* A repertoire has nothing that takes an intrinsic's several results. */
static void take_apart(Builder *builder, const char *name, const Form *form)
{
    const Type *type = form->result;
    for (unsigned i = 0; builder->style.repertoire_count && type->kind == TYPE_STRUCT && i < type->count;
         i++) {
        if (i + 1 == type->count || random_percent(builder->random, 70)) {
            builder_emit(builder, type_member(type, i), "extractvalue %s %s, %u", type->text, name, i);
        }
    }
}

void builder_write_operation(Builder *builder)
{
    for (int tries = 0; tries < 4; tries++) {
        const Type *type =
            random_percent(builder->random, 2) ? type_of("void") : builder_current_type(builder);
        const Form *form = builder_choose_form(builder, type);
        const char *name = form ? builder_emit_form(builder, form) : NULL;
        if (name) {
            take_apart(builder, name, form);
            return;
        }
    }
}

void builder_write_code(Builder *builder, unsigned size)
{
    /* An arm is empty when it is entered, and a block can only be cut before an instruction. */
    bool needs_stop = builder->index == builder->block->instructions->len;
    if (needs_stop) {
        builder_put(builder, NULL, "unreachable");
        builder->index--;
    }
    while (size > 0) {
        const Style *style = &builder->style;
        bool is_control = random_percent(builder->random, style->control_percent);
        unsigned spent = is_control ? 1 + random_below(builder->random, MIN(size, 10)) : 1;
        if (is_control && random_percent(builder->random, 72)) {
            builder_write_branch(builder, spent - 1, NULL);
        } else if (is_control) {
            write_loop(builder, spent - 1);
        } else if (random_percent(builder->random, style->call_percent) &&
                   !builder->dialect->backend->has_only_kernels) {
            builder_write_call(builder);
        } else if (random_percent(builder->random, style->memory_percent)) {
            builder_write_memory(builder);
        } else {
            builder_write_operation(builder);
        }
        size -= spent;
    }
    if (needs_stop) {
        g_ptr_array_remove_index(builder->block->instructions, builder->index);
    }
}
