/* Declarations, and the structure of functions. */
#include "values/ptx/parse.h"

#include "base/text.h"
#include "values/ptx/statement.h"

#include <string.h>

enum {
    IMAGE_LIMIT = 16 << 20,
    SLOT_LIMIT = 1 << 20,
};

typedef struct {
    PtxLexer name;
    const PtxType *type;
    guint64 size;
    guint64 alignment;
} Variable;

static const struct {
    const char *directive;
    PtxRegion region;
} spaces[] = {
    {".global", PTX_REGION_GLOBAL}, {".const", PTX_REGION_CONSTANT}, {".shared", PTX_REGION_SHARED},
    {".local", PTX_REGION_STACK},   {".param", PTX_REGION_STACK},
};

/* 0 if the token names no state space. */
static PtxRegion take_space(PtxLexer *lexer)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++) {
        if (ptx_lexer_take(lexer, spaces[i].directive)) {
            return spaces[i].region;
        }
    }
    return 0;
}

static const PtxType *take_type(PtxLexer *lexer)
{
    const PtxType *type = lexer->text[0] == '.' ? ptx_type_find(lexer->text + 1, lexer->length - 1) : NULL;
    if (type) {
        ptx_lexer_advance(lexer);
    }
    return type;
}

static bool take_variable(PtxLexer *lexer, Variable *variable)
{
    *variable = (Variable){0};
    if (ptx_lexer_take(lexer, ".align") && !ptx_lexer_integer(lexer, &variable->alignment)) {
        return false;
    }
    variable->type = take_type(lexer);
    /* These describe what a kernel's parameter points to. */
    if (ptx_lexer_take(lexer, ".ptr")) {
        take_space(lexer);
        if (ptx_lexer_take(lexer, ".align")) {
            ptx_lexer_advance(lexer);
        }
    }
    if (!variable->type || variable->type->width < 8 || !ptx_lexer_at_name(lexer)) {
        return false;
    }
    variable->name = *lexer;
    variable->size = variable->type->width * variable->type->lanes / 8;
    variable->alignment = MAX(variable->alignment, PTX_GRANULE);
    ptx_lexer_advance(lexer);
    while (ptx_lexer_take(lexer, "[")) {
        guint64 count = 0;
        if (!ptx_lexer_integer(lexer, &count) || !ptx_lexer_take(lexer, "]") || count > IMAGE_LIMIT ||
            variable->size * count > IMAGE_LIMIT) {
            return false;
        }
        variable->size *= count;
    }
    return variable->alignment <= IMAGE_LIMIT;
}

static bool take_element(PtxParser *parser, const PtxType *type, guint64 *value)
{
    PtxLexer *lexer = &parser->lexer;
    if (!ptx_lexer_at_name(lexer)) {
        return ptx_lexer_literal(lexer, type->kind, type->width * type->lanes, value);
    }
    bool is_generic = ptx_lexer_take(lexer, "generic") && ptx_lexer_take(lexer, "(");
    *value = ptx_module_find(parser->module, ptx_lexer_copy(lexer, parser->buffer));
    ptx_lexer_advance(lexer);
    return *value && (type->width == 32 || type->width == 64) &&
           (!is_generic || ptx_lexer_take(lexer, ")")) && ptx_lexer_offset(lexer, value);
}

static bool take_initializer(PtxParser *parser, const Variable *variable, guint8 *bytes)
{
    bool has_braces = ptx_lexer_take(&parser->lexer, "{");
    size_t step = variable->type->width * variable->type->lanes / 8;
    size_t offset = 0;
    do {
        guint64 value = 0;
        if (offset >= variable->size || !take_element(parser, variable->type, &value)) {
            return false;
        }
        memcpy(bytes + offset, &value, step);
        offset += step;
    } while (has_braces && ptx_lexer_take(&parser->lexer, ","));
    return !has_braces || ptx_lexer_take(&parser->lexer, "}");
}

/* Its address, or 0. */
static guint64 place_in_image(PtxParser *parser, PtxRegion region, const Variable *variable)
{
    GByteArray *image = parser->module->images[region];
    guint before = image->len;
    guint64 offset = ptx_align(before, variable->alignment);
    guint64 end = ptx_align(offset + MAX(variable->size, 1), PTX_GRANULE);
    if (end > IMAGE_LIMIT) {
        return 0;
    }
    g_byte_array_set_size(image, end);
    memset(image->data + before, region == PTX_REGION_SHARED ? PTX_UNWRITTEN : 0, end - before);
    if (ptx_lexer_take(&parser->lexer, "=") && !take_initializer(parser, variable, image->data + offset)) {
        return 0;
    }
    return PTX_ADDRESS(region, offset);
}

static bool declare_variable(PtxParser *parser, PtxRegion region, PtxParameter *place)
{
    PtxFunction *function = parser->function;
    Variable variable;
    if (!take_variable(&parser->lexer, &variable)) {
        return false;
    }
    guint64 address = 0;
    if (region == PTX_REGION_STACK) {
        address = ptx_align(function->frame_size, variable.alignment);
        if (address + variable.size > PTX_STACK_SIZE) {
            return false;
        }
        *place = (PtxParameter){address, variable.size};
        function->frame_size = ptx_align(address + variable.size, PTX_GRANULE);
        function->frame_alignment = MAX(function->frame_alignment, variable.alignment);
        g_array_append_val(function->frame_slots, function->slots->len);
    } else {
        address = place_in_image(parser, region, &variable);
    }
    PtxLocal local = {variable.name, .width = variable.size * 8,
                      .slot = ptx_statement_add_slot(parser, address)};
    g_array_append_val(parser->locals, local);
    return address || region == PTX_REGION_STACK;
}

static bool declare_registers(PtxParser *parser)
{
    PtxLexer *lexer = &parser->lexer;
    const PtxType *type = take_type(lexer);
    do {
        if (!type || !ptx_lexer_at_name(lexer)) {
            return false;
        }
        PtxLocal local = {*lexer, true, 0, type->width * type->lanes, parser->function->slots->len};
        ptx_lexer_advance(lexer);
        guint64 count = 0;
        if (ptx_lexer_take(lexer, "<") && !(ptx_lexer_integer(lexer, &count) && ptx_lexer_take(lexer, ">"))) {
            return false;
        }
        if (count > SLOT_LIMIT || local.slot > SLOT_LIMIT) {
            return false;
        }
        local.count = count;
        g_array_append_val(parser->locals, local);
        for (guint64 left = MAX(count, 1) * (local.width > 64 ? 2 : 1); left > 0; left--) {
            ptx_statement_add_slot(parser, G_MAXUINT64 / 0xff * PTX_UNWRITTEN & ptx_mask(local.width));
        }
    } while (ptx_lexer_take(lexer, ","));
    return true;
}

/* False if the function cannot be trusted after it. */
static bool parse_statement(PtxParser *parser, GHashTable *labels)
{
    PtxLexer *lexer = &parser->lexer;
    PtxLexer next = ptx_lexer_start(lexer->text + lexer->length);
    if (ptx_lexer_is(&next, ":")) {
        char *name = g_strndup(lexer->text, lexer->length);
        *lexer = next;
        ptx_lexer_advance(lexer);
        return g_hash_table_insert(labels, name, GUINT_TO_POINTER(parser->function->instructions->len));
    }
    if (lexer->text[0] != '.' || ptx_lexer_is(lexer, ".branchtargets")) {
        ptx_statement_parse(parser);
        return true;
    }
    if (ptx_lexer_is(lexer, ".loc")) {
        ptx_lexer_skip_line(lexer);
        return true;
    }
    bool is_understood = ptx_lexer_is(lexer, ".pragma") || ptx_lexer_is(lexer, ".callprototype");
    PtxRegion region = take_space(lexer);
    if (region || ptx_lexer_take(lexer, ".reg")) {
        PtxParameter unused;
        is_understood = (region ? declare_variable(parser, region, &unused) : declare_registers(parser)) &&
                        ptx_lexer_is(lexer, ";");
    }
    ptx_lexer_skip_past(lexer, ';');
    return is_understood;
}

static bool resolve_labels(PtxParser *parser, GHashTable *labels)
{
    for (guint i = 0; i < parser->label_uses->len; i++) {
        const PtxLabelUse *use = &g_array_index(parser->label_uses, PtxLabelUse, i);
        gpointer place = NULL;
        if (!g_hash_table_lookup_extended(labels, ptx_lexer_copy(&use->name, parser->buffer), NULL, &place)) {
            return false;
        }
        g_array_index(parser->function->slots, guint64, use->slot) = GPOINTER_TO_UINT(place);
    }
    return true;
}

/* From after its opening brace. */
static bool parse_body(PtxParser *parser)
{
    g_autoptr(GHashTable) labels = text_table_new(NULL);
    g_autoptr(GArray) scopes = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_val(scopes, parser->locals->len);
    g_array_set_size(parser->label_uses, 0);
    bool is_understood = true;
    while (scopes->len && parser->lexer.length) {
        if (ptx_lexer_take(&parser->lexer, "{")) {
            g_array_append_val(scopes, parser->locals->len);
        } else if (ptx_lexer_take(&parser->lexer, "}")) {
            g_array_set_size(parser->locals, g_array_index(scopes, guint, scopes->len - 1));
            g_array_set_size(scopes, scopes->len - 1);
        } else if (!ptx_lexer_take(&parser->lexer, ";")) {
            is_understood &= parse_statement(parser, labels);
        }
    }
    return is_understood && !scopes->len && resolve_labels(parser, labels);
}

static bool declare_parameters(PtxParser *parser, GArray *parameters)
{
    PtxLexer *lexer = &parser->lexer;
    if (!ptx_lexer_take(lexer, "(") || ptx_lexer_take(lexer, ")")) {
        return true;
    }
    do {
        PtxParameter parameter;
        if (!ptx_lexer_take(lexer, ".param") || !declare_variable(parser, PTX_REGION_STACK, &parameter)) {
            return false;
        }
        g_array_append_val(parameters, parameter);
    } while (ptx_lexer_take(lexer, ","));
    return ptx_lexer_take(lexer, ")");
}

static bool parse_signature(PtxParser *parser)
{
    g_autoptr(GArray) results = g_array_new(FALSE, FALSE, sizeof(PtxParameter));
    if (!declare_parameters(parser, results) || results->len > 1) {
        return false;
    }
    if (results->len) {
        parser->function->result = g_array_index(results, PtxParameter, 0);
    }
    ptx_lexer_advance(&parser->lexer);
    return declare_parameters(parser, parser->function->parameters);
}

static void parse_function(PtxParser *parser)
{
    PtxLexer *lexer = &parser->lexer;
    PtxLexer name = *lexer;
    if (ptx_lexer_is(&name, "(")) {
        ptx_lexer_skip_past(&name, ')');
    }
    parser->function = ptx_module_declare(parser->module, ptx_lexer_copy(&name, parser->buffer));
    g_array_set_size(parser->locals, 0);
    bool is_understood = parse_signature(parser);
    while (lexer->length && !ptx_lexer_is(lexer, ";") && !ptx_lexer_is(lexer, "{")) {
        ptx_lexer_advance(lexer);
    }
    if (ptx_lexer_take(lexer, "{")) {
        is_understood &= parse_body(parser);
        parser->function->problem = is_understood ? NULL : "unknown declaration or label";
    }
}

static void parse_global(PtxParser *parser, PtxRegion region)
{
    Variable variable;
    guint64 address =
        take_variable(&parser->lexer, &variable) ? place_in_image(parser, region, &variable) : 0;
    if (address && ptx_lexer_is(&parser->lexer, ";")) {
        g_hash_table_insert(parser->module->symbols, g_strndup(variable.name.text, variable.name.length),
                            GSIZE_TO_POINTER(address));
    }
    ptx_lexer_skip_past(&parser->lexer, ';');
}

static void parse_directive(PtxParser *parser)
{
    PtxLexer *lexer = &parser->lexer;
    bool is_outside = ptx_lexer_take(lexer, ".extern");
    PtxRegion region = take_space(lexer);
    if (region && region != PTX_REGION_STACK && !is_outside) {
        parse_global(parser, region);
    } else if (ptx_lexer_take(lexer, ".func") || ptx_lexer_take(lexer, ".entry")) {
        parse_function(parser);
    } else if (ptx_lexer_take(lexer, ".address_size")) {
        parser->module->address_width = ptx_lexer_is(lexer, "64") ? 64 : 32;
    } else if (ptx_lexer_is(lexer, ".file")) {
        ptx_lexer_skip_line(lexer);
    } else {
        ptx_lexer_advance(lexer);
    }
}

PtxModule *ptx_parse(GBytes *text)
{
    gsize size = 0;
    const char *bytes = g_bytes_get_data(text, &size);
    g_autofree char *terminated = g_strndup(size ? bytes : "", size);
    g_autoptr(GArray) locals = g_array_new(FALSE, FALSE, sizeof(PtxLocal));
    g_autoptr(GArray) label_uses = g_array_new(FALSE, FALSE, sizeof(PtxLabelUse));
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    g_autoptr(GString) buffer = g_string_new(NULL);
    PtxParser parser = {
        ptx_lexer_start(terminated), ptx_module_new(), NULL, locals, label_uses, operands, buffer};
    while (parser.lexer.length) {
        parse_directive(&parser);
    }
    return parser.module;
}
