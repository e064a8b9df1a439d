/* Corner cases of the plain instructions, which every front end writes: each is as likely as any other, on
 * each shape of type, with an extreme operand, and with each kind of user. */
#include "generator/generator.h"

#include "base/text.h"
#include "generator/build/builder.h"
#include "generator/random.h"
#include "ir/edit.h"

static const char operations[] =
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem fneg icmp icmp fcmp "
    "fcmp select "
    "trunc zext sext fptrunc fpext sitofp uitofp fptosi fptoui bitcast load freeze "
    "extractelement extractelement insertelement insertelement shufflevector shufflevector";

static const char lane_types[] = "i1 i1 i8 i16 i32 i64 half bfloat float double";
static const unsigned lane_counts[] = {0, 0, 1, 2, 4, 8, 16};

static const Type *shape_of(const char *lane, unsigned count)
{
    return count ? type_format("<%u x %s>", count, lane) : type_of(lane);
}

static const Type *draw_type(GRand *random)
{
    g_autofree char *lane = random_item(random, lane_types, ' ');
    return shape_of(lane, lane_counts[random_below(random, G_N_ELEMENTS(lane_counts))]);
}

static bool is_usual(const Form *form)
{
    return form->result->scalar->bits <= 64 && form->result->scalar->kind != TYPE_POINTER &&
           (!g_str_equal(form->operation, "load") || !form->is_odd);
}

static void list_constants(GArray *corners, const Form *form)
{
    const FormOperand *last = FORM_OPERAND(form, form->operands->len - 1);
    bool takes_constant = form->operands->len > 1 && !g_str_equal(form->operation, "shufflevector");
    bool is_flag = last->type->scalar->bits == 1;
    g_array_append_vals(corners, &(Corner){form}, 1);
    for (int constant = -1; takes_constant && constant <= (is_flag ? 0 : 2); constant++) {
        /* An index of another width adds only the extension of its sign. */
        if (constant < 0 || (!form->is_odd && (constant || last->role != ROLE_DIVISOR))) {
            g_array_append_vals(corners, &(Corner){form, true, constant}, 1);
        }
    }
}

GArray *generator_list_corners(Catalogue *catalogue)
{
    GArray *corners = g_array_new(FALSE, FALSE, sizeof(Corner));
    g_auto(GStrv) lanes = g_strsplit(lane_types, " ", -1);
    /* Both lists have their first item twice. */
    for (char **lane = lanes + 1; *lane; lane++) {
        for (size_t i = 1; i < G_N_ELEMENTS(lane_counts); i++) {
            const GPtrArray *forms = catalogue_instruction_forms(catalogue, shape_of(*lane, lane_counts[i]));
            for (guint f = 0; f < forms->len; f++) {
                const Form *form = forms->pdata[f];
                if (text_has_word(operations, form->operation) && is_usual(form) &&
                    !type_has_odd_width(form->result)) {
                    list_constants(corners, form);
                }
            }
        }
    }
    return corners;
}

static const Form *draw_form(Builder *builder, const Type *type)
{
    const GPtrArray *forms = catalogue_instruction_forms(builder->generator->catalogue, type);
    const Form *chosen = NULL;
    for (int tries = 0; !chosen && tries < 20; tries++) {
        g_autofree char *operation = random_item(builder->random, operations, ' ');
        for (guint i = 0, seen = 0; i < forms->len; i++) {
            const Form *form = forms->pdata[i];
            if (g_str_equal(form->operation, operation) && is_usual(form) &&
                !random_below(builder->random, ++seen)) {
                chosen = form;
            }
        }
    }
    return chosen;
}

static char *draw_extreme(GRand *random, const FormOperand *operand)
{
    static const int values[] = {-1, 1, 2, -2, 0};
    int value = values[random_below(random, G_N_ELEMENTS(values) - (operand->role == ROLE_DIVISOR))];
    bool is_zero_divisor = operand->role == ROLE_DIVISOR && operand->type->scalar->bits == 1;
    return random_percent(random, 65) && !is_zero_divisor ? constant_splat(operand->type, value)
           : operand->role == ROLE_VALUE && random_percent(random, 30)
               ? random_item(random, "undef poison", ' ')
               : constant_random(random, operand->type, operand->role, operand->limit);
}

/* These two return the value that they wrote, whose name is NULL if they wrote none. */
static Value write_listed(Builder *builder, const Corner *corner)
{
    const Form *form = corner->form;
    guint count = form->operands->len;
    const char **given = g_newa0(const char *, count + 1);
    g_autofree char *constant =
        corner->has_constant ? constant_splat(FORM_OPERAND(form, count - 1)->type, corner->constant) : NULL;
    for (guint i = 0; i < count; i++) {
        given[i] = constant && i + 1 == count
                       ? constant
                       : builder_add_parameter(builder, FORM_OPERAND(form, i)->type, "");
        if (!given[i]) {
            return (Value){0};
        }
    }
    return (Value){builder_emit_form_on(builder, form, given), form->result};
}

static Value write_corner(Builder *builder, const Type *type, const char *input)
{
    bool is_aimed = builder->generator->aimed && (!input || random_percent(builder->random, 30));
    const Form *form =
        is_aimed ? builder_choose_aimed(builder, input ? type : NULL) : draw_form(builder, type);
    if (!form) {
        return (Value){0};
    }
    guint count = MAX(form->operands->len, 1);
    const char **given = g_newa0(const char *, count + 1);
    guint at = random_percent(builder->random, 70) ? count - 1 : random_below(builder->random, count);
    g_autofree char *extreme =
        count > 1 && !FORM_OPERAND(form, at)->choices && random_percent(builder->random, 55)
            ? draw_extreme(builder->random, FORM_OPERAND(form, at))
            : NULL;
    given[at] = extreme;
    for (guint i = 0; i < form->operands->len; i++) {
        const FormOperand *operand = FORM_OPERAND(form, i);
        if (!given[i] && !operand->choices) {
            given[i] = input && operand->type == type ? g_steal_pointer(&input)
                                                      : builder_obtain_register(builder, operand->type);
        }
    }
    return (Value){builder_emit_form_on(builder, form, given), form->result};
}

Program *generator_corner(const Generator *generator, const Corner *corner)
{
    GRand *random = generator->random;
    const Backend *backend = catalogue_dialect(generator->catalogue)->backend;
    g_auto(Builder) builder = {0};
    builder_begin_snippet(&builder, generator,
                          backend->kernel_convention && !corner && random_percent(random, 35),
                          text_intern(""));
    const Type *type = corner ? corner->form->result : draw_type(random);
    builder.target_percent = 0;
    builder.style = (Style){{type, type, type->scalar},
                            .kept_eighths = 8,
                            .constant_percent = 20,
                            .reuse_percent = 30,
                            .load_percent = 20};
    Value value = corner ? write_listed(&builder, corner) : write_corner(&builder, type, NULL);
    value.name = value.name && *value.name && type_is_plain(value.type) ? value.name : NULL;
    while (!corner && value.name && random_percent(random, 30)) {
        value = write_corner(&builder, value.type, value.name);
    }
    bool is_condition = value.type == type_of("i1");
    if (!value.name || !random_percent(random, is_condition ? 80 : corner ? 0 : 20)) {
        return builder_end_snippet(&builder);
    }
    builder.is_snippet = false;
    g_ptr_array_add(builder.block->instructions, instruction_new(NULL, "unreachable", NULL));
    if (is_condition) {
        builder_write_branch(&builder, 2, value.name);
    } else if (!backend->has_only_kernels && random_percent(random, 50)) {
        builder_write_call(&builder);
    }
    builder_write_return(&builder);
    edit_prune(builder.program, false);
    return builder.program;
}
