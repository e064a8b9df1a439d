#include "ir/type.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    TypeKind kind;
    unsigned bits;
    const char *mangled;
} keywords[] = {
    {"ptr", TYPE_POINTER},
    {"float", TYPE_FLOAT, 32, "f32"},
    {"double", TYPE_FLOAT, 64, "f64"},
    {"half", TYPE_FLOAT, 16, "f16"},
    {"bfloat", TYPE_FLOAT, 16, "bf16"},
    {"fp128", TYPE_FLOAT, 128, "f128"},
    {"x86_fp80", TYPE_FLOAT, 80, "f80"},
    {"ppc_fp128", TYPE_FLOAT, 128, "ppcf128"},
    {"void", TYPE_VOID},
    {"label", TYPE_LABEL},
    {"metadata", TYPE_METADATA},
    {"token", TYPE_OTHER},
    {"target", TYPE_OTHER},
    {"x86_mmx", TYPE_OTHER},
    {"x86_amx", TYPE_OTHER},
};

static int find_keyword(const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (*at == keywords[i].word[0] && syntax_is_word(at, keywords[i].word)) {
            return (int)i;
        }
    }
    return -1;
}

bool type_starts_with_keyword(const char *at)
{
    return (*at == 'i' && g_ascii_isdigit(at[1])) || find_keyword(at) >= 0;
}

/* The end of the type at `at`, or NULL. *last_suffix is where its last `*` or parameter list starts, if any.
 */
static const char *skip_type(const char *at, const char **last_suffix)
{
    bool is_group = *at == '<' || *at == '[' || *at == '{';
    if (!is_group && *at != '%' && !type_starts_with_keyword(at)) {
        return NULL;
    }
    const char *end = syntax_skip_term(at);
    if (syntax_is_word(at, "ptr") && g_str_has_prefix(end, " addrspace(")) {
        end = syntax_skip_term(end + 1);
    }
    for (;;) {
        const char *next = g_str_has_prefix(end, " addrspace(") ? syntax_skip_term(end + 1) : end;
        if (*next != '*' && !(end[0] == ' ' && end[1] == '(')) {
            return end;
        }
        *last_suffix = end;
        end = *next == '*' ? next + 1 : syntax_skip_term(end + 1);
    }
}

static void describe_struct(Type *type, const char *at)
{
    GPtrArray *members = g_ptr_array_new();
    for (const Type *member; at = syntax_skip_space(at + 1), (member = type_parse(&at));) {
        g_ptr_array_add(members, (gpointer)member);
        if (*at != ',') {
            break;
        }
    }
    type->kind = TYPE_STRUCT;
    type->count = members->len;
    type->members = (const Type **)g_ptr_array_free(members, FALSE);
}

static void describe_sequence(Type *type, const char *text)
{
    type->is_scalable = g_str_has_prefix(text, "<vscale x ");
    char *rest = NULL;
    type->count = strtoul(text + (type->is_scalable ? strlen("<vscale x ") : 1), &rest, 10);
    type->element = g_str_has_prefix(rest, " x ") ? type_of(rest + strlen(" x ")) : NULL;
    type->kind = !type->element ? TYPE_OTHER : *text == '<' ? TYPE_VECTOR : TYPE_ARRAY;
    type->scalar = type->kind == TYPE_VECTOR ? type->element : type;
}

static void describe(Type *type, const char *suffix)
{
    const char *text = type->text;
    g_assert(text);
    int keyword = find_keyword(text);
    if (suffix && suffix[1] == '(') {
        g_autofree char *result = g_strndup(text, suffix - text);
        type->kind = TYPE_FUNCTION;
        type->element = type_of(result);
    } else if (suffix || syntax_is_word(text, "ptr")) {
        const char *space = strchr(suffix ? suffix : text, '(');
        type->kind = TYPE_POINTER;
        type->address_space = space ? strtoul(space + 1, NULL, 10) : 0;
    } else if (keyword >= 0) {
        type->kind = keywords[keyword].kind;
        type->bits = keywords[keyword].bits;
    } else if (*text == 'i') {
        type->kind = TYPE_INTEGER;
        type->bits = strtoul(text + 1, NULL, 10);
    } else if (*text == '%') {
        type->kind = TYPE_NAMED;
    } else if (*text == '{' || text[1] == '{') {
        describe_struct(type, strchr(text, '{'));
    } else {
        describe_sequence(type, text);
    }
}

const Type *type_parse(const char **cursor)
{
    static GHashTable *types;
    static GString *text;
    if (!types) {
        types = g_hash_table_new(g_str_hash, g_str_equal);
        text = g_string_new(NULL);
    }
    const char *start = *cursor;
    const char *suffix = NULL;
    const char *end = skip_type(start, &suffix);
    if (!end) {
        return NULL;
    }
    *cursor = end;
    g_string_append_len(g_string_truncate(text, 0), start, end - start);
    Type *type = g_hash_table_lookup(types, text->str);
    if (!type) {
        type = g_new0(Type, 1);
        type->text = g_strdup(text->str);
        type->hash = g_str_hash(type->text);
        type->scalar = type;
        g_hash_table_insert(types, (gpointer)type->text, type);
        describe(type, suffix ? type->text + (suffix - start) : NULL);
    }
    return type;
}

const Type *type_of(const char *text)
{
    return type_parse(&text);
}

GPtrArray *type_list(const char *list)
{
    GPtrArray *types = g_ptr_array_new();
    for (const Type *type; (type = type_parse(&list)); list += *list == ',') {
        g_ptr_array_add(types, (gpointer)type);
    }
    return types;
}

const Type *type_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return type_of(text);
}

const Type *type_integer(unsigned bits)
{
    return type_format("i%u", bits);
}

const Type *type_pointer(unsigned address_space)
{
    return address_space ? type_format("ptr addrspace(%u)", address_space) : type_of("ptr");
}

const Type *type_like(const Type *shape, const Type *element)
{
    if (shape->kind != TYPE_VECTOR) {
        return element;
    }
    return type_format("<%s%u x %s>", shape->is_scalable ? "vscale x " : "", shape->count, element->text);
}

const Type *type_member(const Type *type, unsigned index)
{
    if (!type_is_aggregate(type) || index >= type->count) {
        return NULL;
    }
    return type->kind == TYPE_STRUCT ? type->members[index] : type->element;
}

bool type_is_vector(const Type *type)
{
    return type->kind == TYPE_VECTOR;
}

bool type_is_long_vector(const Type *type)
{
    return type_is_vector(type) && type->count > LONG_VECTOR_LANES;
}

bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
}

bool type_is_plain(const Type *type)
{
    if (type->kind == TYPE_STRUCT) {
        for (unsigned i = 0; i < type->count; i++) {
            if (!type_is_plain(type->members[i]) || type->members[i]->is_scalable) {
                return false;
            }
        }
        return true;
    }
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        return type_is_plain(type->element);
    }
    /* A typed pointer is not plain: only its own kind of pointer could point to it. */
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || syntax_is_word(type->text, "ptr");
}

unsigned type_bits(const Type *type)
{
    return type->kind != TYPE_VECTOR ? type->bits : type->is_scalable ? 0 : type->count * type->element->bits;
}

const char *type_mangled(const Type *type)
{
    int keyword = find_keyword(type->text);
    g_autofree char *text = type->kind == TYPE_POINTER ? g_strdup_printf("p%u", type->address_space)
                            : type->kind == TYPE_FLOAT ? g_strdup(keywords[keyword].mangled)
                            : type->kind == TYPE_VECTOR
                                ? g_strdup_printf("%sv%u%s", type->is_scalable ? "nx" : "", type->count,
                                                  type_mangled(type->element))
                                : g_strdup(type->text);
    return text_intern(text);
}

bool type_is_wide(const Type *type)
{
    return type->scalar->bits > 64;
}

bool type_has_odd_width(const Type *type)
{
    unsigned bits = type->scalar->kind == TYPE_INTEGER ? type->scalar->bits : 1;
    return bits > 1 && (bits < 8 || bits & (bits - 1));
}
