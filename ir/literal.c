#include "ir/literal.h"

#include "base/text.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

/* First match wins. What follows the prefix is the text. */
static const struct {
    const char *prefix;
    LiteralKind kind;
} hexadecimals[] = {
    {"u0x", LITERAL_BITS}, {"f0x", LITERAL_BITS},       {"0xH", LITERAL_BITS},
    {"0xR", LITERAL_BITS}, {"0x", LITERAL_DOUBLE_BITS},
};

/* These follow a sign. */
static const struct {
    const char *word;
    LiteralKind kind;
} non_numbers[] = {
    {"inf", LITERAL_INFINITY},
    {"qnan", LITERAL_QUIET_NAN},
    {"nan", LITERAL_QUIET_NAN},
    {"snan", LITERAL_SIGNALLING_NAN},
};

static bool consists_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

static bool is_hexadecimal(const char *text)
{
    return consists_of(text, "0123456789abcdefABCDEF");
}

static Literal read_number(const char *text)
{
    /* The low half of an fp128 comes first. */
    if (g_str_has_prefix(text, "0xL") && strlen(text + 3) == 32 && is_hexadecimal(text + 3)) {
        return (Literal){LITERAL_BITS, .text = g_strdup_printf("%s%.16s", text + 19, text + 3)};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hexadecimals); i++) {
        size_t length = strlen(hexadecimals[i].prefix);
        if (!strncmp(text, hexadecimals[i].prefix, length) && is_hexadecimal(text + length)) {
            return (Literal){hexadecimals[i].kind, .text = g_strdup(text + length)};
        }
    }
    if (consists_of(text, "0123456789+-.eE")) {
        return (Literal){LITERAL_DECIMAL, .text = g_strdup(text)};
    }
    for (size_t i = 0; (*text == '+' || *text == '-') && i < G_N_ELEMENTS(non_numbers); i++) {
        if (syntax_is_word(text + 1, non_numbers[i].word)) {
            char *payload = text_capture(text, "\\(0x([[:xdigit:]]+)\\)");
            return (Literal){non_numbers[i].kind, *text == '-', payload ? payload : g_strdup("0")};
        }
    }
    return (Literal){LITERAL_OTHER};
}

static Literal read_string(const char *quoted)
{
    size_t length = syntax_skip_term(quoted) - quoted;
    Literal string = {LITERAL_STRING, .text = syntax_unquote(quoted, length)};
    for (size_t i = 1; i + 1 < length; string.length++) {
        bool is_code =
            quoted[i] == '\\' && g_ascii_isxdigit(quoted[i + 1]) && g_ascii_isxdigit(quoted[i + 2]);
        i += is_code ? 3 : quoted[i] == '\\' && quoted[i + 1] == '\\' ? 2 : 1;
    }
    return string;
}

Literal literal_read(const char *text)
{
    if (*text == '@') {
        return (Literal){LITERAL_GLOBAL, .text = g_strdup(text)};
    }
    if ((*text == 'c' || *text == '!') && text[1] == '"') {
        return read_string(text + 1);
    }
    if (*text == '<' || *text == '[' || *text == '{' || syntax_is_word(text, "splat")) {
        return (Literal){*text == 's' ? LITERAL_SPLAT : LITERAL_LIST, .members = literal_items(text)};
    }
    if (syntax_is_among(text, "true false")) {
        return (Literal){LITERAL_DECIMAL, .text = g_strdup(*text == 't' ? "1" : "0")};
    }
    return syntax_is_among(text, "undef poison")           ? (Literal){LITERAL_UNDEFINED}
           : syntax_is_among(text, "zeroinitializer null") ? (Literal){LITERAL_ZERO}
                                                           : read_number(text);
}

void literal_clear(Literal *literal)
{
    g_free(literal->text);
    g_strfreev(literal->members);
}

static GStrv end_strings(GPtrArray *strings)
{
    g_ptr_array_add(strings, NULL);
    return (GStrv)g_ptr_array_free(strings, FALSE);
}

GStrv literal_items(const char *text)
{
    GPtrArray *items = g_ptr_array_new();
    const char *at = text + strcspn(text, "(<[{");
    /* A vector has no structs in it, so this is a packed one. */
    at += g_str_has_prefix(at, "<{");
    for (bool has_more = *at; has_more; has_more = *at == ',') {
        const char *start = syntax_skip_space(at + 1);
        at = syntax_end_of_item(start);
        if (at > start) {
            type_parse(&start);
            g_ptr_array_add(items, g_strstrip(g_strndup(start, MAX(at - start, 0))));
        }
    }
    return end_strings(items);
}

const Type *literal_attribute_type(const char *attribute)
{
    const char *bracket = strchr(attribute, '(');
    return bracket ? type_of(bracket + 1) : NULL;
}

static size_t alignment_in(const char *tail)
{
    const char *at = strstr(tail, ", align ");
    return at ? strtoul(at + strlen(", align "), NULL, 10) : 0;
}

char *literal_initializer(const Entity *global, size_t *alignment)
{
    const Global *parts = &global->global;
    if (global->kind != ENTITY_GLOBAL || !g_str_equal(parts->keyword, "constant") || !parts->initializer ||
        parts->is_thread_local ||
        g_strstr_len(global->text, (gssize)parts->type_start, " externally_initialized ") ||
        !text_matches(global->text + parts->end, "\\A(?:, align \\d+)?\\z")) {
        return NULL;
    }
    *alignment = alignment_in(global->text + parts->end);
    return g_strndup(global->text + parts->initializer, parts->end - parts->initializer);
}

static const char *after_operands(const Instruction *instruction)
{
    const Operand *last =
        instruction->operand_count ? &instruction->operands[instruction->operand_count - 1] : NULL;
    return instruction->text + (last ? last->start + last->length : 0);
}

static const char *find_type(const char *at)
{
    while (*at && !type_of(at)) {
        at = syntax_skip_space(syntax_skip_term(at));
    }
    return at;
}

const Type *literal_element_type(const Instruction *instruction)
{
    return type_of(find_type(instruction->text));
}

size_t literal_alignment(const Instruction *instruction)
{
    return alignment_in(after_operands(instruction));
}

GArray *literal_indices(const Instruction *instruction)
{
    GArray *indices = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (char *at = (char *)after_operands(instruction);
         g_str_has_prefix(at, ", ") && g_ascii_isdigit(at[2]);) {
        unsigned index = strtoul(at + 2, &at, 10);
        g_array_append_val(indices, index);
    }
    return indices;
}

GStrv literal_attachments(const Instruction *instruction)
{
    GPtrArray *pairs = g_ptr_array_new();
    const char *at =
        strchr(instruction->text, '!') ? instruction->text + instruction_code_length(instruction) : "";
    while (g_str_has_prefix(at, ", !")) {
        const char *kind_end = syntax_skip_name(at + 2);
        const char *node = syntax_skip_space(kind_end);
        g_ptr_array_add(pairs, g_strndup(at + 2, kind_end - at - 2));
        at = syntax_end_of_item(node);
        g_ptr_array_add(pairs, g_strndup(node, at - node));
    }
    return end_strings(pairs);
}

char *literal_call_prefix(const Instruction *call)
{
    const char *start = syntax_skip_space(strstr(call->text, call->opcode) + strlen(call->opcode));
    return g_strndup(start, find_type(start) - start);
}

/* At the bracket that opens the arguments. */
static const char *find_arguments(const Instruction *call)
{
    const char *end = NULL;
    return syntax_next_name(call->text, "@", &end) ? end : "";
}

char *literal_argument_attributes(const Instruction *call, unsigned index)
{
    const Operand *operand = &call->operands[index];
    const char *at = index ? call->text + operand[-1].start + operand[-1].length : find_arguments(call);
    at = syntax_skip_space(at + (*at != '\0'));
    type_parse(&at);
    return g_strndup(at, MAX(call->text + operand->start - at, 0));
}

char *literal_call_suffix(const Instruction *call)
{
    const char *start = syntax_skip_term(find_arguments(call));
    return g_strndup(start, syntax_end_of_item(start) - start);
}

bool literal_is_tail_call(const Instruction *call)
{
    return syntax_is_among(call->text, "tail musttail");
}
