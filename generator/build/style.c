/* The builder's draws of a style, of types and of a function's attributes. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"

static const struct {
    unsigned weight;
    const char *types;
} type_groups[] = {
    {44, "i32,i32,i32,i64,i64,float,float,double,i16,i16,i8,half,half,i1"},
    {5, "bfloat,bfloat,bfloat,i128,i128,fp128,i256"},
    {3, "i2,i4,i7,i12,i17,i24,i31,i33,i48,i65,i96"},
    {14, "<2 x i16>,<2 x i16>,<2 x half>,<2 x half>,<2 x bfloat>,<4 x i8>,<2 x i32>,<2 x float>,<2 x i8>,<2 "
         "x i1>"},
    {6, "<4 x i32>,<4 x float>,<4 x float>,<2 x i64>,<2 x double>,<4 x i16>,<4 x half>,<4 x bfloat>,<4 x "
        "i1>,<8 x i16>"},
};

static const Type *random_lane(GRand *random)
{
    g_autofree char *element =
        random_item(random,
                    random_percent(random, 92)
                        ? "i1,i1,i8,i8,i16,i16,i32,i32,i32,i64,i64,half,bfloat,float,float,double,ptr"
                        : "i2,i4,i7,i12,i24,i48,i128",
                    ',');
    return type_of(element);
}

static const Type *random_vector(GRand *random)
{
    static const unsigned lanes[] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 8, 8, 12, 16, 16, 32};
    const Type *element = random_lane(random);
    return type_format("<%u x %s>", lanes[random_below(random, G_N_ELEMENTS(lanes))], element->text);
}

static const Type *random_aggregate(GRand *random)
{
    static const char members[] = "i8;i32;i64;i1;half;float;float;double;<2 x float>;[2 x i16];{ i8, i32 "
                                  "};ptr;i24;i128;<3 x i16>;[0 x i8];{}";
    g_autofree char *first = random_item(random, members, ';');
    g_autofree char *second = random_item(random, members, ';');
    unsigned shape = random_below(random, 10);
    return shape < 4   ? type_format("{ %s, %s }", first, second)
           : shape < 6 ? type_format(shape == 4 ? "<{ %s, %s, %s }>" : "{ %s, %s, %s }", first, second, first)
                       : type_format("[%u x %s]", 1 + random_below(random, shape == 9 ? 12 : 4), first);
}

static const Type *draw_type(Builder *builder)
{
    GRand *random = builder->random;
    const Dialect *dialect = builder->dialect;
    static GPtrArray *lists[G_N_ELEMENTS(type_groups)];
    unsigned draw = builder->generator->is_plain ? 0 : random_below(random, 96);
    for (size_t i = 0; i < G_N_ELEMENTS(type_groups); draw -= type_groups[i++].weight) {
        if (draw < type_groups[i].weight) {
            lists[i] = lists[i] ? lists[i] : type_list(type_groups[i].types);
            return random_element(random, lists[i]);
        }
    }
    if (dialect->backend->has_scalable_vectors && random_percent(random, 15)) {
        g_autofree char *element = random_item(random, "i1,i8,i16,i32,i64,half,float,double", ',');
        return type_format("<vscale x %u x %s>", 1U << random_below(random, 4), element);
    }
    if (dialect->backend->own_types && random_percent(random, 15)) {
        g_autoptr(GPtrArray) own = type_list(dialect->backend->own_types);
        return random_element(random, own);
    }
    unsigned spaces = random_percent(random, 25) ? dialect->space_count : dialect->common_space_count;
    const Type *pointer = type_pointer(dialect->spaces[random_below(random, spaces)]);
    return draw < 14 ? random_vector(random) : draw < 19 ? random_aggregate(random) : pointer;
}

bool builder_suits_type(const Builder *builder, const Type *type)
{
    const Runnable *runnable = builder->generator->runnable;
    return type_is_plain(type) &&
           !(builder->dialect->backend->lacks_flat_memory && type->scalar == type_of("ptr")) &&
           (!runnable || (runnable->knows_type(type) && type_bits(type) > 0 && type_bits(type) <= 1024));
}

const Type *builder_any_type(Builder *builder)
{
    const Type *type = draw_type(builder);
    return builder_suits_type(builder, type) ? type : builder_any_type(builder);
}

/* A vector goes well with its lane, and with vectors of as many lanes. */
static void choose_palette(Builder *builder, const Type **palette)
{
    GRand *random = builder->random;
    unsigned draw = random_below(random, 100);
    bool has_vectors = !builder->generator->is_plain && draw < 45;
    palette[0] = has_vectors ? random_vector(random) : builder_any_type(builder);
    const Form *aimed = builder_choose_aimed(builder, NULL);
    const Type *own = !aimed ? NULL : aimed->operands->len ? FORM_OPERAND(aimed, 0)->type : aimed->result;
    if (own && type_is_plain(own)) {
        palette[0] = own;
        has_vectors = type_is_vector(own);
    }
    palette[1] = draw % 3 == 0 ? palette[0]
                 : has_vectors ? type_like(palette[0], random_lane(random))
                               : builder_any_type(builder);
    palette[2] = draw % 2 == 0 ? palette[0] : has_vectors ? palette[0]->scalar : builder_any_type(builder);
    for (int i = 0; i < BUILDER_PALETTE; i++) {
        palette[i] = builder_suits_type(builder, palette[i]) ? palette[i] : builder_any_type(builder);
    }
}

Style builder_choose_style(Builder *builder)
{
    if (builder->generator->is_dense) {
        return builder_choose_dense_style(builder);
    }
    GRand *random = builder->random;
    Style style = {.salt = random_bits(random)};
    choose_palette(builder, style.palette);
    style.kept_eighths = random_number(random, "8 8 8 4 4 2 2 1");
    style.intrinsic_percent = random_number(random, "0 0 10 25 45");
    style.constant_percent = random_number(random, "8 20 20 35 50");
    style.extreme_percent = random_number(random, "0 0 13 40");
    style.echo_percent = random_number(random, "0 30 60");
    style.folded_percent = random_number(random, "0 0 0 0 0 20");
    style.load_percent = random_number(random, "10 40");
    style.loose_percent = builder->generator->runnable ? 0 : random_number(random, "0 0 0 0 4 15");
    style.reuse_percent = random_number(random, "15 15 60 100");
    style.global_percent = random_number(random, "0 0 10 50");
    style.control_percent = random_number(random, "0 0 4 10 30");
    style.call_percent = random_number(random, "0 0 0 3 10 30");
    style.memory_percent = random_number(random, "0 0 0 5 20");
    return style;
}

const char *builder_choose_attributes(const Generator *generator, unsigned percent)
{
    static const char changes_values[] =
        " strictfp; strictfp; \"denormal-fp-math-f32\"=\"preserve-sign\"; \"no-nans-fp-math\"=\"true\";"
        " \"no-nans-fp-math\"=\"true\" \"no-signed-zeros-fp-math\"=\"true\" \"unsafe-fp-math\"=\"true\"; "
        "strictfp \"no-nans-fp-math\"=\"true\"";
    static const char changes_code[] = " optsize; minsize optsize; optsize; noinline optnone; nounwind; "
                                       "\"no-jump-tables\"=\"true\"; cold; noimplicitfloat";
    static const char changes_frame[] =
        " \"frame-pointer\"=\"all\"; \"stackrealign\"; alignstack(64); noredzone; uwtable; sspstrong; sspreq;"
        " \"probe-stack\"=\"inline-asm\"; align 64; \"disable-tail-calls\"=\"true\"; nounwind uwtable(sync); "
        "convergent";
    GRand *random = generator->random;
    const Backend *backend = catalogue_dialect(generator->catalogue)->backend;
    unsigned draw = random_below(random, 10);
    if (generator->aimed && !generator->runnable &&
        ((const Form *)random_element(random, generator->aimed))->is_strict) {
        return text_intern(" strictfp");
    }
    if (!random_percent(random, percent)) {
        return text_intern("");
    }
    g_autofree char *chosen = generator->runnable ? random_item(random, " optsize; minsize optsize", ';')
                              : draw == 0 && backend->function_attributes
                                  ? g_strdup(backend->function_attributes)
                                  : random_item(random,
                                                draw < 4                      ? changes_values
                                                : draw < 8 || backend->is_gpu ? changes_code
                                                                              : changes_frame,
                                                ';');
    return text_intern(steering_allows_words(generator->steering, chosen, random) ? chosen : "");
}

const Type *builder_current_type(Builder *builder)
{
    guint count = builder->values->len;
    if (count && random_percent(builder->random, 70)) {
        const Value *recent =
            BUILDER_VALUE(builder, count - 1 - random_below(builder->random, MIN(count, 3)));
        /* Wide types compile slowly, and there is a pointer for every access. Both would crowd out the rest.
         */
        const Type *type = recent->type;
        bool is_dull =
            type_bits(type) > 512 || type->scalar->bits > 64 || type->kind == TYPE_POINTER || type->bits == 1;
        if (!is_dull || random_percent(builder->random, 25)) {
            return recent->type;
        }
    }
    return builder->style.palette[random_below(builder->random, BUILDER_PALETTE)];
}
