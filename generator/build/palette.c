/* The builder's draws of types and of a function's attributes. */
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

static const Type *random_vector(GRand *random)
{
    static const unsigned lanes[] = {1, 1, 2, 3, 3, 3, 4, 5, 5, 6, 7, 8, 8, 16, 16, 32};
    g_autofree char *element = random_item(random, "i1,i8,i16,i32,i32,i64,half,bfloat,float,double", ',');
    return type_format("<%u x %s>", lanes[random_below(random, G_N_ELEMENTS(lanes))], element);
}

static const Type *random_aggregate(GRand *random)
{
    static const char members[] = "i8;i32;i64;i1;half;float;float;double;<2 x float>;[2 x i16];{ i8, i32 }";
    g_autofree char *first = random_item(random, members, ';');
    g_autofree char *second = random_item(random, members, ';');
    return random_percent(random, 50) ? type_format("{ %s, %s }", first, second)
                                      : type_format("[%u x %s]", 1 + random_below(random, 4), first);
}

const Type *builder_any_type(Builder *builder)
{
    GRand *random = builder->random;
    static GPtrArray *lists[G_N_ELEMENTS(type_groups)];
    unsigned draw = builder->generator->is_plain ? 0 : random_below(random, 82);
    for (size_t i = 0; i < G_N_ELEMENTS(type_groups); draw -= type_groups[i++].weight) {
        if (draw < type_groups[i].weight) {
            lists[i] = lists[i] ? lists[i] : type_list(type_groups[i].types);
            return random_element(random, lists[i]);
        }
    }
    if (builder->dialect->backend->has_scalable_vectors && random_percent(random, 40)) {
        g_autofree char *element = random_item(random, "i1,i8,i16,i32,i64,half,float,double", ',');
        return type_format("<vscale x %u x %s>", 1U << random_below(random, 4), element);
    }
    const Type *pointer =
        type_pointer(builder->dialect->spaces[random_below(random, builder->dialect->space_count)]);
    return draw < 5 ? random_vector(random) : draw < 8 ? random_aggregate(random) : pointer;
}

const char *builder_choose_attributes(const Generator *generator, unsigned percent)
{
    const char *own = catalogue_dialect(generator->catalogue)->backend->function_attributes;
    const char *const choices[] = {
        " strictfp",
        " strictfp",
        " optsize",
        " minsize optsize",
        " \"denormal-fp-math-f32\"=\"preserve-sign\"",
        " \"no-nans-fp-math\"=\"true\"",
        " \"no-nans-fp-math\"=\"true\" \"no-signed-zeros-fp-math\"=\"true\" \"unsafe-fp-math\"=\"true\"",
        " strictfp \"no-nans-fp-math\"=\"true\"",
        own ? own : ""};
    return text_intern(random_percent(generator->random, percent)
                           ? choices[random_below(generator->random, G_N_ELEMENTS(choices))]
                           : "");
}

const Type *builder_current_type(Builder *builder)
{
    guint count = builder->values->len;
    if (count && random_percent(builder->random, 70)) {
        const Value *recent =
            BUILDER_VALUE(builder, count - 1 - random_below(builder->random, MIN(count, 3)));
        /* Wide types compile slowly, and there is a pointer for every access. Both would crowd out the rest.
         */
        bool is_dull = type_bits(recent->type) > 64 || recent->type->kind == TYPE_POINTER ||
                       recent->type->scalar->bits == 1;
        if (!is_dull || random_percent(builder->random, 25)) {
            return recent->type;
        }
    }
    return builder->palette[random_below(builder->random, BUILDER_PALETTE)];
}
