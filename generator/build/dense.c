/*
 * The style of dense code: a handful of operations whose types fit each other. Most instructions then feed
 * another, which makes the pairs that combines and legalizers act on, and few are loads and stores.
 */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/family.h"

#include <math.h>
#include <string.h>

enum {
    MAX_TYPES = BUILDER_PALETTE + 2,
    TYPE_TRIES = 6,
    FIRST_TYPE_FACTOR = 3,
};

static const Type *draw_lane(GRand *random)
{
    g_autofree char *lane = random_item(
        random,
        random_percent(random, 90) ? "i1 i1 i8 i8 i16 i16 i32 i32 i32 i64 i64 half float float double double"
                                   : "bfloat bfloat ptr ptr i128 fp128 i4 i12 i24 i33 i48",
        ' ');
    return type_of(lane);
}

static const Type *draw_shape(GRand *random, const Type *lane)
{
    unsigned count =
        random_number(random, random_percent(random, 92) ? "0 0 0 0 0 1 2 2 2 4 4 4 8 8 16" : "3 3 5 6 32");
    return count && count * lane->bits <= 512 ? type_format("<%u x %s>", count, lane->text) : lane;
}

/* What an instruction can turn `first` into: other lanes, as many bits, or another length. */
static const Type *draw_relative(GRand *random, const Type *first)
{
    const Type *lane = draw_lane(random);
    unsigned way = random_below(random, 10);
    if (way < 2 && lane->bits && type_bits(first) % lane->bits == 0 && type_bits(first) / lane->bits <= 32) {
        unsigned count = type_bits(first) / lane->bits;
        return count > 1 ? type_format("<%u x %s>", count, lane->text) : lane;
    }
    return way < 4 ? draw_shape(random, first->scalar) : way < 6 ? first : type_like(first, lane);
}

/* One type that cannot be compiled would waste the whole function. */
static const Type *draw_usable(Builder *builder, const Type *first)
{
    GRand *random = builder->random;
    for (int tries = 0; tries < TYPE_TRIES; tries++) {
        const Type *type = first ? draw_relative(random, first) : draw_shape(random, draw_lane(random));
        if (builder_suits_type(builder, type) &&
            steering_allows_parameter(builder->generator->steering, type, random)) {
            return type;
        }
    }
    return first ? first : type_of("i32");
}

static bool is_among(const Type *const *types, guint count, const Type *type)
{
    while (count && types[count - 1] != type) {
        count--;
    }
    return count > 0;
}

/* 0 unless what it gives can be used again. Rare operations get more than their share of real code. */
static unsigned weigh(const Builder *builder, const Form *form, const Type *const *types)
{
    bool is_shuffle = g_str_equal(form->operation, "shufflevector");
    bool has_flag = g_str_has_suffix(form->operation, ".with.overflow");
    bool fits = is_among(types, MAX_TYPES, form->result) || form->result->scalar->bits == 1 || has_flag;
    if ((!fits && !is_shuffle) || form->weight < 2 || form->is_strict || strstr(form->operation, "atomic") ||
        (form->declaration && family_of(form->operation)) || !builder_suits_form(builder, form)) {
        return 0;
    }
    /* What is slow to compile is rarer, beyond what its type explains. */
    unsigned weight = (unsigned)(6 * sqrt((double)form->weight * MAX(types[0]->count, 1) /
                                          MAX(form->cost, MAX(types[0]->count, 1))));
    return form->declaration || !fits ? weight / 2 : weight;
}

static void add_candidates(const Builder *builder, const GPtrArray *forms, const Type *const *types,
                           unsigned factor, GArray *candidates)
{
    for (guint i = 0; forms && i < forms->len; i++) {
        unsigned weight = factor * weigh(builder, forms->pdata[i], types);
        if (weight) {
            g_array_append_vals(candidates, &(Weighted){forms->pdata[i], weight}, 1);
        }
    }
}

static void choose_repertoire(const Builder *builder, Style *style)
{
    Catalogue *catalogue = builder->generator->catalogue;
    const Type *first = style->palette[0];
    const Type *types[MAX_TYPES] = {first, style->palette[1], style->palette[2], first->scalar,
                                    type_like(first, type_of("i1"))};
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Weighted));
    for (guint i = 0; i < MAX_TYPES; i++) {
        unsigned factor = i ? 1 : FIRST_TYPE_FACTOR;
        if (!is_among(types, i, types[i])) {
            add_candidates(builder, catalogue_instruction_forms(catalogue, types[i]), types, factor,
                           candidates);
            add_candidates(builder,
                           style->intrinsic_percent ? catalogue_intrinsic_forms(catalogue, types[i]) : NULL,
                           types, factor, candidates);
        }
    }
    unsigned wanted = candidates->len ? random_number(builder->random, "3 4 6 9 14 24") : 0;
    while (style->repertoire_count < MIN(wanted, BUILDER_REPERTOIRE)) {
        style->repertoire[style->repertoire_count++] = random_weighted(builder->random, candidates);
    }
}

Style builder_choose_dense_style(Builder *builder)
{
    GRand *random = builder->random;
    Style style = {{draw_usable(builder, NULL)}, .kept_eighths = 8, .reuse_percent = 100};
    for (int i = 1; i < BUILDER_PALETTE; i++) {
        style.palette[i] =
            i == 1 || random_percent(random, 30) ? draw_usable(builder, style.palette[0]) : style.palette[0];
    }
    style.intrinsic_percent = random_number(random, "0 0 25");
    style.constant_percent = random_number(random, "10 25 40 55");
    style.extreme_percent = random_number(random, "0 20 40 60");
    style.echo_percent = random_number(random, "0 40 70");
    style.folded_percent = random_number(random, "0 0 0 10 50");
    style.loose_percent = builder->generator->runnable ? 0 : random_number(random, "0 0 0 5 15");
    style.control_percent = random_number(random, "0 0 0 0 6 15");
    style.call_percent = random_number(random, "0 0 0 0 0 10");
    style.memory_percent = random_number(random, "0 0 0 0 0 10");
    style.load_percent = random_number(random, "0 0 30 100");
    choose_repertoire(builder, &style);
    return style;
}

const Form *builder_choose_from_repertoire(const Builder *builder, const Type *type)
{
    const Style *style = &builder->style;
    const Form *form = NULL;
    for (int tries = 0; tries < 4; tries++) {
        form = style->repertoire[random_below(builder->random, style->repertoire_count)];
        for (guint i = 0; i < form->operands->len; i++) {
            if (FORM_OPERAND(form, i)->type == type) {
                return form;
            }
        }
    }
    return form;
}
