#include "generator/build/constant.h"

#include "generator/random.h"

#include <string.h>

static char *integer_text(const Type *type, guint64 bits)
{
    if (type->bits == 1) {
        return g_strdup(bits & 1 ? "true" : "false");
    }
    unsigned unused = 64 - MIN(type->bits, 64);
    return g_strdup_printf("%" G_GINT64_FORMAT, (gint64)(bits << unused) >> unused);
}

static guint64 edge_integer(GRand *random, unsigned width)
{
    static const int small[] = {0,  1,  1,  -1, -1, 2,  3,  4,  5,   7,  8,  10,
                                15, 16, 24, 31, 32, 63, 64, 65, 255, -2, -16};
    guint64 power = (guint64)1 << random_below(random, width);
    guint64 top = (guint64)1 << (width - 1);
    switch (random_below(random, 12)) {
    case 0:
        return power;
    case 1:
        return power - 1;
    case 2:
        return -power;
    case 3:
        return top - random_below(random, 2);
    case 4:
        return (power - 1) << (random_below(random, 4) * 8);
    case 5:
        return random_bits(random);
    case 6:
        return random_bits(random) & (power - 1);
    default:
        return (guint64)small[random_below(random, G_N_ELEMENTS(small))];
    }
}

static char *random_integer(GRand *random, const Type *type, Role role, unsigned limit)
{
    if (role == ROLE_INDEX || role == ROLE_SHIFT) {
        limit = role == ROLE_SHIFT ? type->bits : limit;
        unsigned any = random_below(random, limit);
        unsigned edges[] = {any, any, any & ~7U, limit - 1, limit / 2, MIN(1, limit - 1)};
        return integer_text(type, edges[random_below(random, role == ROLE_SHIFT ? G_N_ELEMENTS(edges) : 1)]);
    }
    if (type->bits > 64 && random_percent(random, 30)) {
        unsigned digits = 16 + random_below(random, (type->bits - 61) / 4);
        g_autofree char *low = g_strnfill(digits, random_percent(random, 50) ? '0' : 'F');
        return g_strconcat("u0x1", low, NULL);
    }
    unsigned width = MIN(type->bits, 64);
    guint64 bits = edge_integer(random, width);
    return integer_text(type, role == ROLE_DIVISOR && !(bits << (64 - width)) ? 7 : bits);
}

/* `fraction` is left-aligned, and `exponent` unbiased; one past the format's range means zero or infinity. */
static char *float_text(const Type *type, bool is_negative, int exponent, guint64 fraction)
{
    unsigned exponent_bits = g_str_equal(type->text, "half") ? 5
                             : type->bits <= 32              ? 8
                             : type->bits == 64              ? 11
                                                             : 15;
    int bias = (1 << (exponent_bits - 1)) - 1;
    guint64 word = (guint64)is_negative << 63 |
                   (guint64)(CLAMP(exponent, -bias, bias + 1) + bias) << (63 - exponent_bits) |
                   fraction >> (1 + exponent_bits);
    if (type->bits == 16) {
        return g_strdup_printf("0x%c%04X", exponent_bits == 5 ? 'H' : 'R', (unsigned)(word >> 48));
    }
    if (type->bits == 32) {
        /* A float is written as the double of the same value. */
        guint32 narrow = word >> 32;
        float value;
        memcpy(&value, &narrow, sizeof value);
        double wide = value;
        memcpy(&word, &wide, sizeof word);
    }
    if (type->bits == 80) {
        bool is_normal = exponent > -bias;
        return g_strdup_printf("0xK%04X%016" G_GINT64_MODIFIER "X", (unsigned)(word >> 48),
                               (guint64)is_normal << 63 | fraction >> 1);
    }
    if (g_str_equal(type->text, "ppc_fp128")) {
        g_autofree char *high = float_text(type_of("double"), is_negative, exponent, fraction);
        return g_strdup_printf("0xM%s%016d", high + strlen("0x"), 0);
    }
    return type->bits <= 64 ? g_strdup_printf("0x%016" G_GINT64_MODIFIER "X", word)
                            : g_strdup_printf("0xL%016d%016" G_GINT64_MODIFIER "X", 0, word);
}

static char *random_float(GRand *random, const Type *type)
{
    enum {
        BELOW = -100000,
        ABOVE = 100000
    };
    static const struct {
        int exponent;
        guint8 fraction;
    } edges[] = {{BELOW},   {BELOW},   {0},       {0},  {0},  {1},     {-1},          {2},          {0, 0x80},
                 {1, 0x40}, {3, 0x40}, {7, 0xFE}, {15}, {31}, {ABOVE}, {ABOVE, 0x80}, {BELOW, 0x40}};
    bool is_negative = random_percent(random, 30);
    if (random_percent(random, 20)) {
        int exponent = (int)random_below(random, 24) - 12;
        return float_text(type, is_negative, exponent, random_bits(random));
    }
    unsigned edge = random_below(random, G_N_ELEMENTS(edges));
    return float_text(type, is_negative, edges[edge].exponent, (guint64)edges[edge].fraction << 56);
}

/* With `splat`, that is every element. */
static char *composite(GRand *random, const Type *type, Role role, unsigned limit, const char *splat)
{
    if (type->is_scalable) {
        return role == ROLE_DIVISOR ? NULL : g_strdup("zeroinitializer");
    }
    const char *brackets = type->kind == TYPE_VECTOR ? "<>" : type->kind == TYPE_ARRAY ? "[]" : "{}";
    bool is_packed = g_str_has_prefix(type->text, "<{");
    g_autoptr(GString) text = g_string_append_c(g_string_new(is_packed ? "<" : ""), brackets[0]);
    for (unsigned i = 0; i < type->count; i++) {
        const Type *member = type->kind == TYPE_STRUCT ? type->members[i] : type->element;
        g_autofree char *value = role == ROLE_LOOSE && random_percent(random, 30)
                                     ? random_item(random, "undef poison", ' ')
                                 : splat ? g_strdup(splat)
                                         : constant_random(random, member, role, limit);
        if (!value) {
            return NULL;
        }
        g_string_append_printf(text, "%s%s %s", i ? ", " : "", member->text, value);
    }
    return g_strdup_printf("%s%c%s", text->str, brackets[1], is_packed ? ">" : "");
}

char *constant_random(GRand *random, const Type *type, Role role, unsigned limit)
{
    if (type->kind == TYPE_INTEGER) {
        return random_integer(random, type, role, limit);
    }
    if (type->kind == TYPE_FLOAT) {
        return random_float(random, type);
    }
    if ((type->kind != TYPE_VECTOR && !type_is_aggregate(type)) || type->count > 256) {
        return NULL;
    }
    bool is_splat = type->kind == TYPE_VECTOR && random_percent(random, 65);
    g_autofree char *splat = is_splat ? constant_random(random, type->element, role, limit) : NULL;
    return type->scalar->kind == TYPE_POINTER ? NULL : composite(random, type, role, limit, splat);
}

char *constant_splat(const Type *type, gint64 value)
{
    if (type->kind == TYPE_VECTOR) {
        g_autofree char *lane = constant_splat(type->element, value);
        return lane ? composite(NULL, type, ROLE_VALUE, 0, lane) : NULL;
    }
    if (type->kind == TYPE_FLOAT) {
        int exponent = value ? (int)g_bit_storage(ABS(value)) - 1 : G_MININT;
        return float_text(type, value < 0, exponent, value ? (guint64)ABS(value) << (63 - exponent) << 1 : 0);
    }
    return type->kind == TYPE_INTEGER ? integer_text(type, (guint64)value) : NULL;
}

static char *splat_for_role(const Type *type, Role role, guint64 bits)
{
    unsigned width = MIN(type->scalar->bits, 64);
    bool suits =
        role == ROLE_SHIFT ? bits < type->scalar->bits : role != ROLE_DIVISOR || bits << (64 - width);
    return suits && !type->is_scalable ? constant_splat(type, (gint64)bits) : NULL;
}

char *constant_extreme(GRand *random, const Type *type, Role role)
{
    static const int values[] = {0, 0, -1, -1, 1};
    return splat_for_role(type, role, values[random_below(random, G_N_ELEMENTS(values))]);
}

char *constant_echo(GRand *random, const Type *type, Role role, const char *earlier)
{
    if (role == ROLE_VALUE && (type->scalar->kind != TYPE_INTEGER || random_percent(random, 60))) {
        return strchr(earlier, '@') ? NULL : g_strdup(earlier);
    }
    if (type->scalar->kind != TYPE_INTEGER) {
        return NULL;
    }
    const char *last_lane = strrchr(earlier, ' ');
    guint64 bits = g_ascii_strtoll(last_lane ? last_lane : earlier, NULL, 10);
    guint64 power = (guint64)1 << bits % 64;
    guint64 values[] = {bits,  type->scalar->bits - bits, ~bits, -bits, bits + 1, bits - 1, power, power - 1,
                        -power};
    return splat_for_role(type, role,
                          values[random_below(random, role == ROLE_VALUE ? G_N_ELEMENTS(values) : 2)]);
}
