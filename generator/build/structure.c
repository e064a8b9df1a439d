/* Writes code with a shape: runs of operations, branches, switches, loops and calls. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/edit.h"

enum {
    MAX_ARMS = 6,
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

static char *any_value(Builder *builder, const Type *type)
{
    char *value = builder_obtain(builder, type, ROLE_VALUE, 0);
    return value ? value : g_strdup("zeroinitializer");
}

static char *condition(Builder *builder, const Type *type)
{
    const char *name = builder_obtain_register(builder, type);
    return name ? g_strdup(name) : any_value(builder, type);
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
        g_autofree char *value = any_value(builder, phis->types[i]);
        g_string_append_printf(phis->entries[i], "%s[ %s, %s ]", phis->entries[i]->len ? ", " : "", value,
                               builder->block->label);
        for (guint v = 0; v < builder->values->len; v++) {
            BUILDER_VALUE(builder, v)->is_used |= g_str_equal(BUILDER_VALUE(builder, v)->name, value);
        }
    }
}

static void write_jump(Builder *builder, Block *const *targets, unsigned count, const char *value,
                       const Type *type)
{
    if (count == 1) {
        builder_put(builder, NULL, "br label %s", targets[0]->label);
    } else if (type->bits == 1) {
        g_assert(targets[1]);
        builder_put(builder, NULL, "br i1 %s, label %s, label %s", value, targets[1]->label,
                    targets[0]->label);
    } else {
        g_autoptr(GString) cases = g_string_new(NULL);
        unsigned stride = random_percent(builder->random, 60) ? 1 : 1 + random_below(builder->random, 20);
        for (unsigned i = 1; i < count; i++) {
            g_assert(targets[i]);
            g_string_append_printf(cases, " %s %u, label %s", type->text, i * stride, targets[i]->label);
        }
        builder_put(builder, NULL, "switch %s %s, label %s [%s ]", type->text, value, targets[0]->label,
                    cases->str);
    }
}

/* One way on is a plain jump, two are an if, and more a switch. They meet again in phis. */
static void write_branch(Builder *builder, unsigned size)
{
    static const unsigned ways[] = {1, 2, 2, 2, 2, 2, 3, MAX_ARMS};
    unsigned count = ways[random_below(builder->random, G_N_ELEMENTS(ways))];
    const Type *type = type_integer(count > 2 ? 8U << random_below(builder->random, 4) : 1);
    g_autofree char *value = count > 1 ? condition(builder, type) : NULL;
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
        builder_write_code(builder, 1 + size / count);
        phis_add_edge(builder, &phis);
        builder_keep_alive(builder, first);
        builder_put(builder, NULL, "br label %s", join->label);
        forget_values_from(builder, first);
    }
    move_to(builder, join);
    for (unsigned i = 0; i < phis.count; i++) {
        builder_put(builder, builder_new_name(builder, 'v'), "phi %s %s", phis.types[i]->text,
                    phis.entries[i]->str);
        g_string_free(phis.entries[i], TRUE);
    }
}

static void write_loop(Builder *builder, unsigned size)
{
    Phis phis = phis_new(builder);
    phis_add_edge(builder, &phis);
    Block *exit = cut(builder);
    Block *header = block_before(builder, exit);
    builder_put(builder, NULL, "br label %s", header->label);
    move_to(builder, header);
    for (unsigned i = 0; i < phis.count; i++) {
        builder_put(builder, builder_new_name(builder, 'v'), "phi %s %s", phis.types[i]->text,
                    phis.entries[i]->str);
    }
    /* An instruction must follow the cursor, in case the body cuts its block. */
    builder_put(builder, NULL, "unreachable");
    builder->index--;
    builder_write_code(builder, size);
    g_autofree char *again = condition(builder, type_of("i1"));
    phis_add_edge(builder, &phis);
    g_ptr_array_remove_index(builder->block->instructions, builder->index);
    builder_put(builder, NULL, "br i1 %s, label %s, label %s", again, header->label, exit->label);
    for (unsigned i = 0; i < phis.count; i++) {
        g_autofree char *text = g_strdup_printf("phi %s %s", phis.types[i]->text, phis.entries[i]->str);
        block_replace(header, i,
                      instruction_new(BLOCK_INSTRUCTION(header, i)->name, text, builder->program->scope));
        g_string_free(phis.entries[i], TRUE);
    }
    move_to(builder, exit);
}

/* A small function for the first one to call. */
static void define_callee(Builder *caller, Function *callee)
{
    Block *block = function_insert_block(callee, 0, "%entry");
    g_ptr_array_add(block->instructions, instruction_new(NULL, "unreachable", NULL));
    g_auto(Builder) builder = {0};
    builder_begin(&builder, caller->generator, caller->program, callee, block, 0);
    builder.may_add_parameters = false;
    builder.target_percent = 0;
    builder_write_code(&builder, 3);
    g_autofree char *value =
        callee->result->kind == TYPE_VOID ? g_strdup("") : any_value(&builder, callee->result);
    builder_keep_alive(&builder, 0);
    g_ptr_array_remove_index(builder.block->instructions, builder.index);
    builder_put(&builder, NULL, "ret %s%s%s", callee->result->text, *value ? " " : "", value);
}

void builder_write_call(Builder *builder)
{
    GRand *random = builder->random;
    const char *conventions = builder->dialect->backend->conventions;
    g_autofree char *convention =
        random_item(random, conventions && random_percent(random, 30) ? conventions : "", ' ');
    g_autofree char *prefix = g_strconcat(convention, *convention ? " " : "", NULL);
    g_autoptr(Program) holder = program_new();
    bool is_defined = builder->program->functions->len == 1 && random_percent(random, 30);
    Function *callee = program_add_function(holder, "@callee");
    callee->prefix = text_intern(prefix);
    callee->result = random_percent(random, 25) ? callee->result : builder_current_type(builder);

    g_autoptr(GString) arguments = g_string_new(NULL);
    for (unsigned i = 0, count = random_below(random, random_percent(random, 15) ? 12 : 4); i < count; i++) {
        const Type *type = builder_current_type(builder);
        g_autofree char *value = any_value(builder, type);
        g_autofree char *name = g_strdup_printf("%%a%u", i);
        bool is_copied = type == type_pointer(builder->dialect->alloca_space) && random_percent(random, 40);
        function_add_parameter(callee, type, "", name);
        g_string_append_printf(arguments, "%s%s %s%s", i ? ", " : "", type->text,
                               is_copied && !is_defined ? "byval([5 x i32]) " : "", value);
    }
    /* An outside function is named after its signature, so that programs can share a module. */
    g_autofree char *unnamed = function_declaration(callee);
    g_autofree char *name =
        g_strdup_printf("@%s_%08x", is_defined ? "callee" : "outside", g_str_hash(unnamed));
    callee->name = text_intern(is_defined ? "@callee" : name);
    const char *target =
        !is_defined && random_percent(random, 10) ? builder_obtain_register(builder, type_of("ptr")) : NULL;
    if (!builder_emit(builder, callee->result, "%scall %s%s %s(%s)%s",
                      random_percent(random, 15) ? "tail " : "", prefix, callee->result->text,
                      target ? target : callee->name, arguments->str,
                      builder->is_strict ? " strictfp" : "")) {
        return;
    }
    if (is_defined) {
        g_ptr_array_add(builder->program->functions, g_ptr_array_steal_index(holder->functions, 0));
        define_callee(builder, callee);
    } else {
        g_autofree char *declaration = function_declaration(callee);
        program_add_line(builder->program, declaration);
    }
}

void builder_write_operation(Builder *builder)
{
    for (int tries = 0; tries < 4; tries++) {
        const Type *type =
            random_percent(builder->random, 2) ? type_of("void") : builder_current_type(builder);
        const Form *form = builder_choose_form(builder, type);
        if (form && builder_emit_form(builder, form)) {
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
        unsigned draw = random_below(builder->random, 1000);
        unsigned spent = draw < 40 && size > 2 ? 1 + random_below(builder->random, MIN(size - 1, 10)) : 1;
        if (spent > 1 && draw < 30) {
            write_branch(builder, spent - 1);
        } else if (spent > 1) {
            write_loop(builder, spent - 1);
        } else if (draw >= 990 && !builder->dialect->backend->has_only_kernels) {
            builder_write_call(builder);
        } else {
            builder_write_operation(builder);
        }
        size -= spent;
    }
    if (needs_stop) {
        g_ptr_array_remove_index(builder->block->instructions, builder->index);
    }
}
