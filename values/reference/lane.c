#include "values/reference/lane.h"

#include "ir/literal.h"

#include <inttypes.h>
#include <string.h>

const Format *lane_format(const Type *scalar)
{
    static Format integers[BITS_WIDTH + 1];
    static Format floats[5];
    static const char *const names[G_N_ELEMENTS(floats)] = {"float", "double", "half", "bfloat", "fp128"};
    unsigned width = scalar->kind == TYPE_POINTER ? 64 : scalar->kind == TYPE_INTEGER ? scalar->bits : 0;
    if (width && width <= BITS_WIDTH) {
        if (!integers[width].width) {
            integers[width] = format_named(type_integer(width)->text);
        }
        return &integers[width];
    }
    for (size_t i = 0; scalar->kind == TYPE_FLOAT && i < G_N_ELEMENTS(floats); i++) {
        if (g_str_equal(scalar->text, names[i])) {
            if (!floats[i].width) {
                floats[i] = format_named(names[i]);
            }
            return &floats[i];
        }
    }
    return NULL;
}

bool lane_allows(const Lane *lane, const Type *scalar, Bits bits)
{
    switch (lane->kind) {
    case LANE_EXACT:
        return bits_equal(bits, lane->bits);
    case LANE_EITHER:
        return bits_equal(bits, lane->bits) || bits_equal(bits, lane->other);
    case LANE_RANGE:
        return bits_compare(lane->bits, bits) <= 0 && bits_compare(bits, lane->other) <= 0;
    case LANE_NAN:
        return number_is_nan(lane_format(scalar), bits);
    default:
        return true;
    }
}

Lane lane_join(const Lane *a, const Lane *b)
{
    Lane both = {a->bits, b->bits, LANE_ANY, a->marks | b->marks};
    if (a->kind == LANE_EXACT && b->kind == LANE_EXACT) {
        both.kind = bits_equal(a->bits, b->bits) ? LANE_EXACT : LANE_EITHER;
    } else if (a->kind == LANE_NAN && b->kind == LANE_NAN) {
        both.kind = LANE_NAN;
    }
    return both;
}

unsigned lane_marks_as_bits(const Lane *lane, const Type *scalar)
{
    bool is_nan = scalar->kind == TYPE_FLOAT && number_is_nan(lane_format(scalar), lane->bits);
    return lane->marks | (is_nan ? MARK_NAN_BITS : 0);
}

bool lane_is_below(const Lane *lane, guint64 limit)
{
    return lane->kind == LANE_EXACT && bits_compare(lane->bits, (Bits){{limit}}) < 0;
}

/* More than MAX_LANES for a type that cannot be held. */
static guint64 count_lanes(const Type *type)
{
    if (type->kind == TYPE_STRUCT) {
        guint64 count = 0;
        for (unsigned i = 0; i < type->count; i++) {
            count += count_lanes(type->members[i]);
        }
        return MIN(count, MAX_LANES + 1);
    }
    if (type->kind == TYPE_ARRAY ||
        (type_is_vector(type) && type->count && !type->is_scalable && !type->element->count)) {
        guint64 each = count_lanes(type->element);
        guint64 count = each ? type->count * each : MAX_LANES + 1;
        return MIN(count, MAX_LANES + 1);
    }
    return lane_format(type) ? 1 : MAX_LANES + 1;
}

bool lanes_can_hold(const Type *type)
{
    return count_lanes(type) <= MAX_LANES;
}

unsigned lanes_count(const Type *type)
{
    return type_is_aggregate(type) ? count_lanes(type) : type_is_vector(type) ? type->count : 1;
}

const Type *lanes_type(const Type *type, unsigned index)
{
    if (type->kind == TYPE_ARRAY) {
        unsigned each = lanes_count(type->element);
        return lanes_type(type->element, index % MAX(each, 1));
    }
    for (unsigned i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
        const Type *member = type->members[i];
        unsigned count = lanes_count(member);
        if (index < count) {
            return lanes_type(member, index);
        }
        index -= count;
    }
    return type->scalar;
}

static bool read_integer(const Format *format, const char *digits, int base, Bits *bits)
{
    mpz_t value;
    bool is_read = mpz_init_set_str(value, digits, base) == 0;
    *bits = number_from_integer(format, value);
    mpz_clear(value);
    return is_read;
}

static Bits from_double(const Format *format, Bits bits)
{
    const Format *wide = lane_format(type_of("double"));
    MPFR_DECL_INIT(value, 64);
    number_to_real(value, wide, bits);
    if (!mpfr_nan_p(value)) {
        return number_from_real(format, value, MPFR_RNDN);
    }
    Bits payload = bits_field(bits, wide->precision - format->precision, format->precision - 1);
    Bits nan = bits_insert(number_infinity(format), 0, payload);
    return mpfr_signbit(value) ? number_negate(format, nan) : nan;
}

static bool read_float(const Format *format, const Literal *literal, Bits *bits)
{
    MPFR_DECL_INIT(value, EXACT_PRECISION);
    switch (literal->kind) {
    case LITERAL_DECIMAL: {
        bool is_read = mpfr_set_str(value, literal->text, 10, MPFR_RNDN) == 0;
        *bits = number_from_real(format, value, MPFR_RNDN);
        return is_read;
    }
    case LITERAL_DOUBLE_BITS:
        *bits = from_double(format, (Bits){{g_ascii_strtoull(literal->text, NULL, 16)}});
        return format->width <= 64;
    case LITERAL_INFINITY:
    case LITERAL_QUIET_NAN:
    case LITERAL_SIGNALLING_NAN:
        read_integer(format, literal->text, 16, bits);
        *bits = bits_insert(number_infinity(format), 0, *bits);
        *bits = bits_insert(*bits, format->precision - 2, (Bits){{literal->kind == LITERAL_QUIET_NAN}});
        *bits = literal->is_negative ? number_negate(format, *bits) : *bits;
        return true;
    default:
        return false;
    }
}

static bool read_scalar(const Type *type, const Literal *literal, Lane *lane)
{
    const Format *format = lane_format(type);
    *lane = LANE_OF({{0}});
    if (literal->kind == LITERAL_BITS || (literal->kind == LITERAL_DECIMAL && type->kind == TYPE_INTEGER)) {
        return read_integer(format, literal->text, literal->kind == LITERAL_BITS ? 16 : 10, &lane->bits);
    }
    return type->kind == TYPE_FLOAT && read_float(format, literal, &lane->bits);
}

bool lanes_read_constant(const Type *type, const char *text, Lane *lanes)
{
    g_auto(Literal) literal = literal_read(text);
    unsigned count = lanes_count(type);
    if (literal.kind == LITERAL_UNDEFINED || literal.kind == LITERAL_ZERO) {
        for (unsigned i = 0; i < count; i++) {
            lanes[i] = (Lane){.kind = literal.kind == LITERAL_ZERO ? LANE_EXACT : LANE_ANY};
        }
        return true;
    }
    if (!type_is_vector(type) && !type_is_aggregate(type)) {
        return read_scalar(type, &literal, lanes);
    }
    if (literal.kind == LITERAL_STRING) {
        for (unsigned i = 0; i < MIN(count, literal.length); i++) {
            lanes[i] = LANE_OF({{(guint8)literal.text[i]}});
        }
        return count == literal.length;
    }
    bool is_splat = literal.kind == LITERAL_SPLAT;
    bool is_read = literal.members && g_strv_length(literal.members) == (is_splat ? 1 : type->count);
    for (unsigned i = 0; is_read && i < type->count; i++) {
        const Type *member = type->members ? type->members[i] : type->element;
        is_read = lanes_read_constant(member, literal.members[is_splat ? 0 : i], lanes);
        lanes += lanes_count(member);
    }
    return is_read;
}

static void print_bits(Bits bits, GString *text)
{
    size_t top = G_N_ELEMENTS(bits.word) - 1;
    while (top && !bits.word[top]) {
        top--;
    }
    g_string_append_printf(text, "%" PRIx64, bits.word[top]);
    while (top-- > 0) {
        g_string_append_printf(text, "%016" PRIx64, bits.word[top]);
    }
}

void lane_print(const Lane *lane, const Type *scalar, GString *text)
{
    if (lane->kind == LANE_ANY || lane->kind == LANE_NAN || scalar->kind == TYPE_POINTER) {
        g_string_append(text, lane->kind == LANE_NAN ? "nan" : "?");
        return;
    }
    print_bits(lane->bits, text);
    if (lane->kind != LANE_EXACT) {
        print_bits(lane->other, g_string_append(text, lane->kind == LANE_EITHER ? "|" : ".."));
    }
}

char *lanes_text(const Type *type, const Lane *lanes)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0, count = lanes_count(type); i < count; i++) {
        lane_print(&lanes[i], lanes_type(type, i), g_string_append(text, i ? " " : ""));
    }
    return g_string_free(text, FALSE);
}

Lane lane_parse(const char *word, const Type *scalar)
{
    Lane lane = {0};
    lane.kind = read_integer(lane_format(scalar), word, 16, &lane.bits) ? LANE_EXACT : LANE_ANY;
    return lane;
}

/*
 * A vector is stored as the integer that a bitcast makes of it, in which a big-endian target has lane 0
 * highest. Gives the byte that holds a bit of a lane, and the bit's place there.
 */
static size_t locate(const Type *type, bool is_big_endian, unsigned lane, unsigned bit, unsigned *shift)
{
    unsigned count = MAX(type->count, 1);
    size_t position = (is_big_endian ? count - 1 - lane : lane) * type->scalar->bits + bit;
    *shift = position % 8;
    return is_big_endian ? (count * type->scalar->bits - 1) / 8 - position / 8 : position / 8;
}

void lanes_encode(const Layout *layout, const Type *type, const Lane *lanes, guint8 *bytes)
{
    bool is_big_endian = layout_is_big_endian(layout);
    unsigned width = type->scalar->bits;
    unsigned step = width % 8 ? 1 : 8;
    memset(bytes, 0, (type_bits(type) + 7) / 8);
    for (unsigned i = 0; i < MAX(type->count, 1); i++) {
        for (unsigned bit = 0, shift = 0; bit < width; bit += step) {
            size_t at = locate(type, is_big_endian, i, bit, &shift);
            bytes[at] |= (lanes[i].bits.word[bit / 64] >> bit % 64 & ((1U << step) - 1)) << shift;
        }
    }
}

void lanes_decode(const Layout *layout, const Type *type, const guint8 *bytes, Lane *lanes)
{
    bool is_big_endian = layout_is_big_endian(layout);
    unsigned width = type->scalar->bits;
    unsigned step = width % 8 ? 1 : 8;
    for (unsigned i = 0; i < MAX(type->count, 1); i++) {
        lanes[i] = LANE_OF({{0}});
        for (unsigned bit = 0, shift = 0; bit < width; bit += step) {
            size_t at = locate(type, is_big_endian, i, bit, &shift);
            lanes[i].bits.word[bit / 64] |= (guint64)(bytes[at] >> shift & ((1U << step) - 1)) << bit % 64;
        }
    }
}
