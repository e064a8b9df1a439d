#include "values/reference/drawing.h"

#include "values/reference/guide.h"
#include "values/reference/inputs.h"

enum {
    POOL_SIZE = 1024,
    SIGNALLING_PERIOD = 8, /* a signalling NaN lessens any failure, so most attempts go without */
};

typedef struct {
    const Type *type;
    Bits bits;
} Scalar;

struct Drawing {
    guint64 seed, state;
    GArray *constants; /* of Scalar, as is the next */
    GArray *earlier;   /* in this attempt */
    Guide *guide;
    int style; /* of all this attempt's inputs, or -1 */
    bool allows_signalling;
};

/* SplitMix64: a GRand takes longer to seed than most functions take to run. */
static guint64 next(Drawing *drawing)
{
    guint64 z = drawing->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static int below(Drawing *drawing, unsigned limit)
{
    return (int)((next(drawing) >> 32) * limit >> 32);
}

typedef struct {
    GArray *edges, *boundaries, *randoms; /* of Bits */
} Pool;

static const Pool *pool_of(const Type *type)
{
    static GHashTable *pools;
    pools = pools ? pools : g_hash_table_new(NULL, NULL);
    Pool *pool = g_hash_table_lookup(pools, type);
    if (!pool) {
        const Format *format = lane_format(type);
        g_autoptr(GRand) random = g_rand_new_with_seed(type->hash);
        pool = g_new(Pool, 1);
        *pool = (Pool){inputs_specials(format, 2), inputs_specials(format, 1),
                       g_array_new(FALSE, FALSE, sizeof(Bits))};
        while (pool->randoms->len < POOL_SIZE) {
            Bits bits = inputs_random(format, random);
            g_array_append_val(pool->randoms, bits);
        }
        g_hash_table_insert(pools, (gpointer)type, pool);
    }
    return pool;
}

static Bits pick(Drawing *drawing, const GArray *values)
{
    return g_array_index(values, Bits, below(drawing, values->len));
}

static Bits edge(Drawing *drawing, const Type *type)
{
    return pick(drawing, pool_of(type)->edges);
}

static Bits boundary(Drawing *drawing, const Type *type)
{
    return pick(drawing, pool_of(type)->boundaries);
}

static Bits patterned(Drawing *drawing, const Type *type)
{
    return pick(drawing, pool_of(type)->randoms);
}

static Bits random_bits(Drawing *drawing, int width)
{
    Bits bits = {0};
    for (int i = 0; i * 64 < width; i++) {
        bits.word[i] = next(drawing);
    }
    return bits_field(bits, 0, width);
}

static Bits uniform(Drawing *drawing, const Type *type)
{
    return random_bits(drawing, (int)type->bits);
}

static Bits either_sign(Drawing *drawing, const Type *type, Bits bits)
{
    return below(drawing, 2) ? number_negate(lane_format(type), bits) : bits;
}

/* A float from 2^exponent up, of which that many leading bits of the fraction are random. */
static Bits compose(Drawing *drawing, const Format *format, int exponent, int length)
{
    int top = format_max_exponent(format);
    length = MIN(length, format->precision - 1);
    Bits fraction = bits_insert((Bits){{0}}, format->precision - 1 - length, random_bits(drawing, length));
    return bits_insert(fraction, format->precision - 1, (Bits){{CLAMP(exponent + top, 0, 2 * top)}});
}

/* A shift count, an index or a divisor; a float that most conversions and functions accept. */
static Bits small(Drawing *drawing, const Type *type)
{
    const Format *format = lane_format(type);
    if (format->precision) {
        int exponent = below(drawing, 8) - 1;
        return compose(drawing, format, exponent, below(drawing, 8));
    }
    int limit = below(drawing, 2) ? MAX(format->width - 1, 1) : 3;
    return bits_field((Bits){{1 + below(drawing, limit)}}, 0, format->width);
}

static Bits tiny(Drawing *drawing, const Type *type)
{
    const Format *format = lane_format(type);
    Bits bits = random_bits(
        drawing, 1 + below(drawing, format->precision && below(drawing, 2) ? format->precision + 2 : 4));
    return either_sign(drawing, type, bits_field(bits, 0, format->width));
}

/* Few bits are set, or for an integer perhaps one run. Sums and products of such floats are often ties. */
static Bits sparse(Drawing *drawing, const Type *type)
{
    const Format *format = lane_format(type);
    if (format->precision) {
        int exponent = below(drawing, 12) - 3;
        int length = below(drawing, 2) ? below(drawing, 3) : below(drawing, format->precision);
        return either_sign(drawing, type, compose(drawing, format, exponent, length));
    }
    Bits bits = bits_flip((Bits){{0}}, below(drawing, format->width));
    if (below(drawing, 2)) {
        bits = bits_insert((Bits){{0}}, below(drawing, format->width), number_step(format, bits, -1));
    }
    return either_sign(drawing, type, bits_field(bits, 0, format->width));
}

/* All of a float's digits at a middling size; an integer of any length. */
static Bits dense(Drawing *drawing, const Type *type)
{
    const Format *format = lane_format(type);
    int size = below(drawing, format->precision ? 14 : format->width);
    Bits bits = format->precision ? compose(drawing, format, size - 4, format->precision)
                                  : random_bits(drawing, size + 1);
    return either_sign(drawing, type, bits);
}

/* One of those, or its neighbour. An integer may come from one of another width. */
static Bits near_one_of(Drawing *drawing, const Type *type, const GArray *scalars)
{
    const Format *format = lane_format(type);
    for (int tries = 0; scalars->len && tries < 4; tries++) {
        const Scalar *scalar = &g_array_index(scalars, Scalar, below(drawing, scalars->len));
        if (scalar->type == type || (scalar->type->kind == TYPE_INTEGER && type->kind == TYPE_INTEGER)) {
            static const int distances[] = {0, 0, 0, 1, -1};
            Bits bits = number_step(format, scalar->bits, distances[below(drawing, G_N_ELEMENTS(distances))]);
            return below(drawing, 6) ? bits : number_negate(format, bits);
        }
    }
    return edge(drawing, type);
}

static Bits near_constant(Drawing *drawing, const Type *type)
{
    return near_one_of(drawing, type, drawing->constants);
}

static Bits near_earlier(Drawing *drawing, const Type *type)
{
    return near_one_of(drawing, type, drawing->earlier);
}

typedef Bits Source(Drawing *drawing, const Type *type);

/* Each lane comes from one source of its input's style. The tame styles keep operations defined. */
static Source *const styles[][8] = {
    {edge, boundary, patterned, uniform, small, sparse, near_constant, near_earlier},
    {edge, edge, patterned, dense, tiny, sparse, near_constant, near_earlier},
    {edge, edge, edge, edge, edge, boundary, near_constant, near_earlier},
    {patterned, patterned, patterned, patterned, uniform, uniform, dense, dense},
    {sparse, sparse, sparse, dense, dense, dense, tiny, tiny},
    {small, small, small, small, small, small, tiny, near_constant},
    {small, small, small, small, small, small, small, small},
};

Drawing *drawing_new(guint64 seed, const GPtrArray *constants, const json_t *witness)
{
    Drawing *drawing = g_new(Drawing, 1);
    *drawing = (Drawing){seed, 0, g_array_new(FALSE, FALSE, sizeof(Scalar)),
                         g_array_new(FALSE, FALSE, sizeof(Scalar)), guide_new(witness)};
    for (guint i = 0; i < constants->len; i++) {
        const Datum *constant = constants->pdata[i];
        for (unsigned lane = 0; lane < constant->count; lane++) {
            Scalar scalar = {lanes_type(constant->type, lane), constant->lanes[lane].bits};
            if (constant->lanes[lane].kind == LANE_EXACT) {
                g_array_append_val(drawing->constants, scalar);
            }
        }
    }
    return drawing;
}

void drawing_free(Drawing *drawing)
{
    if (drawing) {
        g_array_unref(drawing->constants);
        g_array_unref(drawing->earlier);
        guide_free(drawing->guide);
        g_free(drawing);
    }
}

unsigned drawing_guided_count(const Drawing *drawing)
{
    return guide_attempt_count(drawing->guide);
}

void drawing_start(Drawing *drawing, unsigned attempt)
{
    guide_start(drawing->guide, attempt);
    attempt -= drawing_guided_count(drawing);
    drawing->state = drawing->seed << 32 ^ attempt;
    drawing->state = next(drawing);
    drawing->style = attempt % 3 ? -1 : (int)(attempt / 3 % G_N_ELEMENTS(styles));
    drawing->allows_signalling = attempt % SIGNALLING_PERIOD == SIGNALLING_PERIOD - 1;
    g_array_set_size(drawing->earlier, 0);
}

void drawing_fill(Drawing *drawing, Datum *input)
{
    guide_fill(drawing->guide, input, next(drawing));
    Source *const *style = styles[drawing->style < 0 ? below(drawing, G_N_ELEMENTS(styles)) : drawing->style];
    for (unsigned i = 0; i < input->count; i++) {
        const Type *type = lanes_type(input->type, i);
        if (input->lanes[i].kind == LANE_EXACT || type->kind == TYPE_POINTER) {
            continue;
        }
        Source *source = type->bits == 1 ? uniform : style[below(drawing, G_N_ELEMENTS(*styles))];
        Scalar scalar = {type, source(drawing, type)};
        const Format *format = lane_format(type);
        if (!drawing->allows_signalling && number_is_signalling(format, scalar.bits)) {
            scalar.bits = bits_flip(scalar.bits, format->precision - 2);
        }
        input->lanes[i] = LANE_OF(scalar.bits);
        g_array_append_val(drawing->earlier, scalar);
    }
}
