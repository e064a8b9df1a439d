/* A form's signature directs the reading, so an operand of the wrong width or kind is not understood. */
#include "values/ptx/statement.h"

#include "base/text.h"

#include <string.h>

/* What an operand must be. */
typedef struct {
    PtxKind kind;
    unsigned width;
    unsigned widest; /* of its register */
} Need;

static const Need predicate = {PTX_BITS, 1, 1};
static const Need address = {PTX_BITS, 32, 64};

guint ptx_statement_add_slot(PtxParser *parser, guint64 value)
{
    g_array_append_val(parser->function->slots, value);
    return parser->function->slots->len - 1;
}

static bool names_local(const PtxLexer *token, const PtxLocal *local, guint64 *index)
{
    size_t length = local->name.length;
    if (token->length < length || memcmp(token->text, local->name.text, length) != 0) {
        return false;
    }
    *index = 0;
    for (size_t i = length; i < token->length; i++) {
        if (!g_ascii_isdigit(token->text[i])) {
            return false;
        }
        *index = *index * 10 + (token->text[i] - '0');
    }
    return local->count ? token->length > length && *index < local->count : token->length == length;
}

static const PtxLocal *take_local(PtxParser *parser, PtxOperand *operand)
{
    for (guint i = parser->locals->len; i-- > 0;) {
        const PtxLocal *local = &g_array_index(parser->locals, PtxLocal, i);
        guint64 index = 0;
        if (names_local(&parser->lexer, local, &index)) {
            operand->slot = local->slot + index * (local->width > 64 ? 2 : 1);
            operand->width = local->width;
            ptx_lexer_advance(&parser->lexer);
            return local;
        }
    }
    return NULL;
}

static bool take_value(PtxParser *parser, Need need, PtxOperand *operand)
{
    PtxLexer *lexer = &parser->lexer;
    *operand = (PtxOperand){.is_negated = need.width == 1 && ptx_lexer_take(lexer, "!")};
    guint64 value = 0;
    if (ptx_lexer_at_name(lexer) && !ptx_lexer_is(lexer, "_")) {
        const PtxLocal *local = take_local(parser, operand);
        if (local && local->is_register) {
            return operand->width >= need.width && operand->width <= need.widest;
        }
        if (!local) {
            value = ptx_module_find(parser->module, ptx_lexer_copy(lexer, parser->buffer));
            if (!value) {
                return false;
            }
            operand->slot = ptx_statement_add_slot(parser, value);
            ptx_lexer_advance(lexer);
        }
        operand->width = parser->module->address_width;
        return need.kind != PTX_FLOAT && (need.width == 32 || need.width == 64);
    }
    if (!ptx_lexer_take(lexer, "_") && !ptx_lexer_literal(lexer, need.kind, need.width, &value)) {
        return false;
    }
    operand->slot = ptx_statement_add_slot(parser, value);
    operand->width = need.widest;
    return need.width <= 64;
}

static bool add_value(PtxParser *parser, Need need)
{
    PtxOperand operand;
    bool is_valid = take_value(parser, need, &operand);
    g_array_append_val(parser->operands, operand);
    return is_valid;
}

static Need need_exactly(const PtxType *type)
{
    return (Need){type->kind, type->width * type->lanes, type->width * type->lanes};
}

static Need need_at_least(const PtxType *type)
{
    Need need = need_exactly(type);
    need.widest = type->kind == PTX_FLOAT ? need.width : MAX(need.width, 64);
    return need;
}

static bool add_vector(PtxParser *parser, const PtxOpcode *opcode)
{
    bool has_braces = ptx_lexer_take(&parser->lexer, "{");
    for (unsigned i = 0; i < opcode->vector; i++) {
        if ((i > 0 && !ptx_lexer_take(&parser->lexer, ",")) ||
            !add_value(parser, need_at_least(opcode->type))) {
            return false;
        }
    }
    return !has_braces || ptx_lexer_take(&parser->lexer, "}");
}

static bool add_label(PtxParser *parser)
{
    if (!ptx_lexer_at_name(&parser->lexer)) {
        return false;
    }
    PtxLabelUse use = {parser->lexer, ptx_statement_add_slot(parser, 0)};
    PtxOperand operand = {use.slot, 32};
    g_array_append_val(parser->label_uses, use);
    g_array_append_val(parser->operands, operand);
    ptx_lexer_advance(&parser->lexer);
    return true;
}

static bool add_parameter(PtxParser *parser)
{
    PtxOperand operand = {0};
    const PtxLocal *local = take_local(parser, &operand);
    g_array_append_val(parser->operands, operand);
    return local && !local->is_register;
}

static bool add_list(PtxParser *parser, bool (*add)(PtxParser *parser))
{
    do {
        if (!add(parser)) {
            return false;
        }
    } while (ptx_lexer_take(&parser->lexer, ","));
    return true;
}

static bool add_bits(PtxParser *parser, unsigned width)
{
    return add_value(parser, (Need){PTX_BITS, width, width});
}

static bool add_address(PtxParser *parser, PtxInstruction *instruction)
{
    PtxParser ahead = *parser;
    PtxOperand variable = {0};
    const PtxLocal *local = take_local(&ahead, &variable);
    if (!add_value(parser, address) || !ptx_lexer_offset(&parser->lexer, &instruction->offset)) {
        return false;
    }
    /* LLVM does this for a vector of i1. What ptxas then hands over is anyone's guess. */
    const PtxOpcode *opcode = instruction->opcode;
    if (opcode->space == PTX_PARAMETER && local && !local->is_register &&
        instruction->offset * 8 + (guint64)opcode->type->width * opcode->vector > variable.width) {
        instruction->problem = "access beyond a parameter";
    }
    return true;
}

static bool follow_letter(PtxParser *parser, PtxInstruction *instruction, char letter)
{
    const PtxOpcode *opcode = instruction->opcode;
    switch (letter) {
    case 'a':
    case 'b':
        return add_value(parser, need_exactly(letter == 'a' ? opcode->type : opcode->source));
    case 'A':
    case 'B':
        return add_value(parser, need_at_least(letter == 'A' ? opcode->type : opcode->source));
    case 'w':
        return add_bits(parser, opcode->type->width * 2);
    case 'h':
        return add_bits(parser, opcode->type->width / 2);
    case 'q':
        return add_bits(parser, opcode->type->width / 4);
    case 'u':
        return add_bits(parser, 32);
    case 'p':
        return add_value(parser, predicate);
    case 'm':
        return add_address(parser, instruction);
    case 'f':
        return add_value(parser, address);
    case 'l':
        return add_label(parser);
    case 'L':
        return add_list(parser, add_label);
    case 'V':
        return add_vector(parser, opcode);
    case 'r':
        return add_parameter(parser);
    case 'P':
        return ptx_lexer_is(&parser->lexer, ")") || add_list(parser, add_parameter);
    case 'x':
        ptx_lexer_advance(&parser->lexer);
        return true;
    default:
        return ptx_lexer_take(&parser->lexer, (char[]){letter, '\0'});
    }
}

/* If the operands fit none of the form's signatures, the lexer stays where it is. */
static bool follow_form(PtxParser *parser, PtxInstruction *instruction, const PtxForm *form)
{
    PtxLexer start = parser->lexer;
    guint label_uses = parser->label_uses->len;
    for (const char *letter = form->signatures;; letter++) {
        g_array_set_size(parser->operands, 0);
        instruction->offset = 0;
        const char *end = strchrnul(letter, ' ');
        while (letter < end && follow_letter(parser, instruction, *letter)) {
            letter++;
        }
        if (letter == end && ptx_lexer_is(&parser->lexer, ";")) {
            return true;
        }
        parser->lexer = start;
        g_array_set_size(parser->label_uses, label_uses);
        if (!*end) {
            return false;
        }
        letter = end;
    }
}

static const char *name_problem(PtxParser *parser, const PtxOpcode *opcode)
{
    if (!opcode->forms->len) {
        g_string_printf(parser->buffer, "unknown instruction %s", opcode->mnemonic);
        return text_intern(parser->buffer->str);
    }
    while (parser->lexer.length && !ptx_lexer_is(&parser->lexer, ";")) {
        PtxOperand unused;
        if (take_local(parser, &unused)) {
            continue;
        }
        if (ptx_lexer_at_name(&parser->lexer) && !ptx_lexer_is(&parser->lexer, "_") &&
            !ptx_module_find(parser->module, ptx_lexer_copy(&parser->lexer, parser->buffer))) {
            return parser->lexer.text[0] == '%' ? "special register" : "outside or unknown symbol";
        }
        ptx_lexer_advance(&parser->lexer);
    }
    g_string_printf(parser->buffer, "unknown operands of %s", opcode->mnemonic);
    return text_intern(parser->buffer->str);
}

void ptx_statement_parse(PtxParser *parser)
{
    PtxLexer *lexer = &parser->lexer;
    PtxInstruction instruction = {0};
    if (ptx_lexer_take(lexer, "@") && !take_value(parser, predicate, &instruction.guard)) {
        instruction = (PtxInstruction){.problem = "unknown guard"};
    } else {
        instruction.opcode = ptx_opcode_find(ptx_lexer_copy(lexer, parser->buffer));
        ptx_lexer_advance(lexer);
        const GPtrArray *forms = instruction.opcode->forms;
        for (guint i = 0; !instruction.form && i < forms->len; i++) {
            instruction.form = follow_form(parser, &instruction, forms->pdata[i]) ? forms->pdata[i] : NULL;
        }
        instruction.problem =
            instruction.form ? instruction.problem : name_problem(parser, instruction.opcode);
    }
    if (instruction.form) {
        instruction.count = parser->operands->len;
        instruction.operands = g_memdup2(parser->operands->data, instruction.count * sizeof(PtxOperand));
    }
    g_array_append_val(parser->function->instructions, instruction);
    ptx_lexer_skip_past(lexer, ';');
}
