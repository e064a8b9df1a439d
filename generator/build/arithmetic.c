/*
 * generator_arithmetic(). A computation is a small tree, written from its root, whose leaves are loads and
 * constants. Trees share nothing but the pointer, so few values are live at once and no analysis looks far
 * back.
 */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"

enum {
    MAX_DEPTH = 4,
    TREES = 24, /* in a function: scheduling a longer one costs more than another function would */
};

static const char operations[] =
    "add sub mul shl lshr ashr and or xor icmp select trunc zext sext fadd fsub fmul "
    "fneg fcmp fpext fptrunc llvm.fabs llvm.smin llvm.smax llvm.umin llvm.umax";

typedef struct {
    const Type *type;
    GPtrArray *forms; /* that give it, each as often as its weight */
    const Instruction *load;
    const Instruction *store;
} Kind;

typedef struct {
    Builder *builder;
    GArray *kinds;
    const char *pointer;
} Forest;

static const Kind *find_kind(const GArray *kinds, const Type *type)
{
    for (guint i = 0; i < kinds->len; i++) {
        if (g_array_index(kinds, Kind, i).type == type) {
            return &g_array_index(kinds, Kind, i);
        }
    }
    return NULL;
}

static void add_forms(GArray *kinds, const GPtrArray *forms)
{
    for (guint f = 0; forms && f < forms->len; f++) {
        const Form *form = forms->pdata[f];
        const Kind *kind = text_has_word(operations, form->operation) ? find_kind(kinds, form->result) : NULL;
        for (guint i = 0; kind && i < form->operands->len; i++) {
            kind = find_kind(kinds, FORM_OPERAND(form, i)->type) ? kind : NULL;
        }
        bool is_condition = form->result->bits == 1;
        unsigned weight =
            is_condition && !text_has_word("icmp fcmp", form->operation) ? form->weight / 12 : form->weight;
        for (unsigned i = 0; kind && i < weight / (form->declaration ? 4 : 1); i++) {
            g_ptr_array_add(kind->forms, (gpointer)form);
        }
    }
}

static void clear_kind(gpointer data)
{
    Kind *kind = data;
    g_ptr_array_unref(kind->forms);
    instruction_unref((Instruction *)kind->load);
    instruction_unref((Instruction *)kind->store);
}

/* The first is i1, which is neither loaded nor stored. */
static GArray *list_kinds(const Generator *generator, const Type *pointer)
{
    Catalogue *catalogue = generator->catalogue;
    g_autoptr(GPtrArray) types = type_list("i1,i32,float");
    bool is_wide = catalogue_dialect(catalogue)->pointer_bits == 64;
    g_autofree char *other = random_item(
        generator->random, is_wide ? "i8,i16,i64,i64,double,double" : "i8,i16,double,double", ',');
    g_ptr_array_add(types, (gpointer)type_of(other));
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
    g_array_set_clear_func(kinds, clear_kind);
    for (guint i = 0; i < types->len; i++) {
        const Type *type = types->pdata[i];
        g_autofree char *load = g_strdup_printf("load volatile %s, %s %%p", type->text, pointer->text);
        g_autofree char *store = g_strdup_printf("store volatile %s %%v, %s %%p", type->text, pointer->text);
        Kind kind = {type, g_ptr_array_new(), instruction_new("%v", load, NULL),
                     instruction_new(NULL, store, NULL)};
        g_array_append_val(kinds, kind);
    }
    for (guint i = 0; i < types->len; i++) {
        add_forms(kinds, catalogue_instruction_forms(catalogue, types->pdata[i]));
        add_forms(kinds, catalogue_intrinsic_forms(catalogue, types->pdata[i]));
    }
    return kinds;
}

/* NULL if steering objects. */
static const char *write_tree(const Forest *forest, const Kind *kind, unsigned depth)
{
    Builder *builder = forest->builder;
    bool is_condition = kind->type->bits == 1;
    if (!depth && !is_condition) {
        return builder_emit_copy(builder, kind->load, &forest->pointer);
    }
    const Form *form = random_element(builder->random, kind->forms);
    g_auto(GStrv) values = g_new0(char *, form->operands->len + 1);
    guint deepest =
        random_percent(builder->random, 75) ? 0 : random_below(builder->random, form->operands->len);
    for (guint i = 0; i < form->operands->len; i++) {
        const FormOperand *operand = FORM_OPERAND(form, i);
        deepest += i == deepest && operand->role != ROLE_VALUE;
        unsigned below = !depth ? 0 : i == deepest ? depth - 1 : random_below(builder->random, depth) / 2;
        bool is_constant =
            i && i != deepest && random_percent(builder->random, operand->role == ROLE_VALUE ? 35 : 70);
        values[i] = is_constant
                        ? constant_random(builder->random, operand->type, operand->role, 0)
                        : g_strdup(write_tree(forest, find_kind(forest->kinds, operand->type), below));
        if (!values[i]) {
            return NULL;
        }
    }
    return builder_emit_form_on(builder, form, (const char **)values);
}

/* NULL if steering allows nothing. */
static Program *write_function(const Generator *generator, GArray *kinds, const Type *pointer)
{
    g_auto(Builder) builder = {0};
    builder_begin_snippet(&builder, generator, false, "");
    Forest forest = {&builder, kinds, builder_add_parameter(&builder, pointer, "")};
    for (unsigned i = 0; forest.pointer && i < TREES; i++) {
        guint first = builder.values->len;
        const Kind *kind = &g_array_index(kinds, Kind, 1 + random_below(generator->random, kinds->len - 1));
        const char *root = write_tree(&forest, kind, 2 + random_below(generator->random, MAX_DEPTH - 1));
        if (root) {
            builder_emit_copy(&builder, kind->store, (const char *[]){root, forest.pointer});
        }
        builder_keep_alive(&builder, first);
        g_array_set_size(builder.values, first);
    }
    return builder_end_snippet(&builder);
}

void generator_arithmetic(const Generator *generator, unsigned count, GPtrArray *programs)
{
    const Type *pointer = type_pointer(catalogue_dialect(generator->catalogue)->spaces[0]);
    g_autoptr(GArray) kinds = list_kinds(generator, pointer);
    for (unsigned i = 0; i < count; i++) {
        Program *program = write_function(generator, kinds, pointer);
        if (program) {
            g_ptr_array_add(programs, program);
        }
    }
}
