#include "ir/layout.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 16,
    MAX_BITS = 1 << 30,
};

typedef struct {
    char letter;
    unsigned key;              /* a pointer's address space, or else the type's width */
    unsigned alignment;        /* in bytes */
    unsigned bits, index_bits; /* of a pointer */
} Rule;

struct Layout {
    bool is_big_endian;
    bool aligns_vectors_as_elements;
    GArray *rules; /* the last that matches counts */
};

static const char defaults[] =
    "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0";

static void add_rule(Layout *layout, const char *item)
{
    unsigned numbers[5] = {0};
    char *at = (char *)item + 1 + strspn(item + 1, "eu");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && (!i || *at == ':'); i++) {
        numbers[i] = strtoul(at + (i > 0), &at, 10);
    }
    bool is_pointer = *item == 'p';
    Rule rule = {*item, numbers[0], MAX(numbers[is_pointer ? 2 : 1] / 8, 1), numbers[1],
                 numbers[4] ? numbers[4] : numbers[1]};
    g_array_append_val(layout->rules, rule);
}

const Layout *layout_of(const char *text)
{
    static GHashTable *known;
    known = known ? known : text_table_new(NULL);
    Layout *layout = g_hash_table_lookup(known, text);
    if (layout) {
        return layout;
    }
    layout = g_new0(Layout, 1);
    layout->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_autofree char *whole = g_strjoin("-", defaults, text, NULL);
    g_auto(GStrv) items = g_strsplit(whole, "-", -1);
    for (char **item = items; *item; item++) {
        layout->is_big_endian |= g_str_equal(*item, "E");
        layout->aligns_vectors_as_elements |= g_str_equal(*item, "ve");
        if (strchr(*item, ':') && strchr("pifva", **item)) {
            add_rule(layout, *item);
        }
    }
    g_hash_table_insert(known, g_strdup(text), layout);
    return layout;
}

static const Rule *find_rule(const Layout *layout, char letter, unsigned key)
{
    for (guint i = layout->rules->len; i-- > 0;) {
        const Rule *rule = &g_array_index(layout->rules, Rule, i);
        if (rule->letter == letter && rule->key == key) {
            return rule;
        }
    }
    return letter == 'p' ? find_rule(layout, 'p', 0) : NULL;
}

/* That of the next wider integer that is listed, or else of the widest. */
static size_t integer_alignment(const Layout *layout, unsigned bits)
{
    unsigned wider = G_MAXUINT;
    unsigned widest = 0;
    for (guint i = 0; i < layout->rules->len; i++) {
        const Rule *rule = &g_array_index(layout->rules, Rule, i);
        if (rule->letter == 'i') {
            wider = rule->key >= bits ? MIN(wider, rule->key) : wider;
            widest = MAX(widest, rule->key);
        }
    }
    return find_rule(layout, 'i', MIN(wider, widest))->alignment;
}

bool layout_is_big_endian(const Layout *layout)
{
    return layout->is_big_endian;
}

unsigned layout_index_bits(const Layout *layout, unsigned address_space)
{
    return find_rule(layout, 'p', address_space)->index_bits;
}

static bool is_packed(const Type *type)
{
    return *type->text == '<';
}

/* *bits grows by about the type's size. */
static const Type *spell_out(Scope *scope, const Type *type, unsigned depth, double *bits)
{
    type = scope_resolve(scope, type);
    if (!type_is_aggregate(type)) {
        *bits += (double)MAX(type->count, 1) * MAX(type->scalar->bits, 64);
        return type_is_plain(type) && !type->is_scalable ? type : NULL;
    }
    if (depth == MAX_DEPTH) {
        return NULL;
    }
    if (type->kind == TYPE_ARRAY) {
        double each = 0;
        const Type *element = spell_out(scope, type->element, depth + 1, &each);
        *bits += each * type->count;
        return element ? type_format("[%u x %s]", type->count, element->text) : NULL;
    }
    g_autoptr(GString) members = g_string_new(NULL);
    for (unsigned i = 0; i < type->count; i++) {
        const Type *member = spell_out(scope, type->members[i], depth + 1, bits);
        if (!member || *bits > MAX_BITS) {
            return NULL;
        }
        g_string_append_printf(members, "%s %s%s", i ? "," : "", member->text,
                               i + 1 == type->count ? " " : "");
    }
    return type_format(is_packed(type) ? "<{%s}>" : "{%s}", members->str);
}

const Type *layout_spell_out(Scope *scope, const Type *type)
{
    double bits = 0;
    const Type *plain = spell_out(scope, type, 0, &bits);
    return bits <= MAX_BITS ? plain : NULL;
}

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static size_t bits_of(const Layout *layout, const Type *type)
{
    const Type *scalar = type->scalar;
    size_t each =
        scalar->kind == TYPE_POINTER ? find_rule(layout, 'p', scalar->address_space)->bits : scalar->bits;
    return type_is_vector(type) ? each * type->count : each;
}

size_t layout_offset(const Layout *layout, const Type *aggregate, unsigned index)
{
    if (aggregate->kind == TYPE_ARRAY) {
        return index * layout_stride(layout, aggregate->element);
    }
    size_t offset = 0;
    for (unsigned i = 0; i <= index && i < aggregate->count; i++) {
        offset = round_up(offset, is_packed(aggregate) ? 1 : layout_alignment(layout, aggregate->members[i]));
        offset += i < index ? layout_stride(layout, aggregate->members[i]) : 0;
    }
    return offset;
}

size_t layout_size(const Layout *layout, const Type *type)
{
    if (!type_is_aggregate(type)) {
        return (bits_of(layout, type) + 7) / 8;
    }
    size_t end = layout_offset(layout, type, type->count);
    for (unsigned i = 0; type->kind == TYPE_STRUCT && !is_packed(type) && i < type->count; i++) {
        end = round_up(end, layout_alignment(layout, type->members[i]));
    }
    return end;
}

size_t layout_stride(const Layout *layout, const Type *type)
{
    return round_up(layout_size(layout, type), layout_alignment(layout, type));
}

size_t layout_alignment(const Layout *layout, const Type *type)
{
    if (type->kind == TYPE_STRUCT) {
        size_t most = is_packed(type) ? 1 : find_rule(layout, 'a', 0)->alignment;
        for (unsigned i = 0; !is_packed(type) && i < type->count; i++) {
            size_t alignment = layout_alignment(layout, type->members[i]);
            most = MAX(most, alignment);
        }
        return most;
    }
    if (type->kind == TYPE_INTEGER) {
        return integer_alignment(layout, type->bits);
    }
    if (type->kind == TYPE_ARRAY) {
        return layout_alignment(layout, type->element);
    }
    const Rule *rule = type->kind == TYPE_POINTER
                           ? find_rule(layout, 'p', type->address_space)
                           : find_rule(layout, type_is_vector(type) ? 'v' : 'f', bits_of(layout, type));
    if (rule) {
        return rule->alignment;
    }
    if (type_is_vector(type) && layout->aligns_vectors_as_elements) {
        return layout_alignment(layout, type->element);
    }
    size_t size = layout_size(layout, type);
    return size > 1 ? (size_t)1 << g_bit_storage(size - 1) : 1;
}
