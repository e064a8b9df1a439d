#include "generator/catalogue/form.h"

#include "base/text.h"
#include "generator/build/extract.h"
#include "generator/catalogue/hints.h"
#include "generator/random.h"
#include "ir/syntax.h"

#include <stdlib.h>
#include <string.h>

static unsigned estimate_cost(const Form *form)
{
    unsigned cost = 1;
    for (guint i = 0; i <= form->operands->len; i++) {
        const Type *type = i < form->operands->len ? FORM_OPERAND(form, i)->type : form->result;
        unsigned words = MAX((type->scalar->bits + 63) / 64, 1);
        cost = MAX(cost, MAX(type->count, 1) * words * words);
    }
    const char *name = form->operation;
    /* A narrow division is mostly by a constant, and then a few multiplications. */
    bool has_loop = ((strstr(name, "div") || strstr(name, "rem")) && form->result->scalar->bits > 32) ||
                    strstr(name, "atomicrmw") || strstr(name, "cmpxchg") || strstr(name, ".mem") ||
                    strstr(name, "clmul");
    return cost * (has_loop ? 6 : form->declaration ? 3 : 1);
}

Form *form_new(const char *operation, const Type *result, char *pattern, ...)
{
    Form *form = g_new0(Form, 1);
    *form = (Form){
        text_intern(operation), result, pattern, g_array_new(FALSE, FALSE, sizeof(FormOperand)), NULL, 1};
    va_list types;
    va_start(types, pattern);
    for (FormOperand operand = {0}; (operand.type = va_arg(types, const Type *));) {
        g_array_append_val(form->operands, operand);
    }
    va_end(types);
    form->is_strict = g_str_has_prefix(operation, "llvm.experimental.constrained.");
    form->cost = estimate_cost(form);
    return form;
}

Form *form_for_intrinsic(const char *declaration, const char *const *choices, unsigned choice_count,
                         bool fast_math)
{
    Entity *entity = entity_parse(declaration);
    const char *at = entity->text + strlen("declare ");
    Form *form = form_new(entity->intrinsic, type_parse(&at), NULL, NULL);
    form->declaration = entity;
    bool takes_flags = fast_math && form->result->scalar->kind == TYPE_FLOAT && !form->is_strict;
    bool is_variadic = strstr(at, "...)") != NULL;
    at = syntax_skip_name(syntax_skip_space(at));
    GString *pattern = g_string_new(NULL);
    g_string_printf(pattern, "call %s%s %s%s%s(",
                    takes_flags ? "$(|||||fast |nnan |nsz |afn |contract |nnan ninf nsz )" : "",
                    form->result->text, is_variadic ? at : "", is_variadic ? " " : "", entity->name);
    for (unsigned i = 0; *at == '(' || *at == ','; i++, at = syntax_end_of_item(at)) {
        at = syntax_skip_space(at + 1);
        FormOperand operand = {type_parse(&at), .choices = i < choice_count ? choices[i] : NULL};
        if (operand.type) {
            operand.limit = operand.choices && i
                                ? hints_immediate_limit(form->operation, FORM_OPERAND(form, 0)->type)
                                : 0;
            if (i == 2 && g_str_has_prefix(form->operation, "llvm.mem")) {
                operand.role = ROLE_INDEX;
                operand.limit = HINT_LENGTH_LIMIT;
            }
            g_array_append_val(form->operands, operand);
            g_string_append_printf(pattern, "%s%s $%u", i ? ", " : "", operand.type->text, i);
        }
    }
    form->pattern = g_string_free(g_string_append(pattern, form->is_strict ? ") strictfp" : ")"), FALSE);
    form->cost = estimate_cost(form);
    return form;
}

void form_free(Form *form)
{
    g_free(form->pattern);
    g_array_unref(form->operands);
    g_clear_pointer(&form->declaration, entity_unref);
    g_free(form);
}

/* Reversals, splats, slices, interleavings and blends each have instructions of their own. */
static void append_mask(GString *text, unsigned lanes, unsigned limit, GRand *random)
{
    unsigned style = random_below(random, 10);
    unsigned offset = random_below(random, limit);
    unsigned stride = 2 + random_below(random, 3);
    unsigned loose_percent = random_number(random, "0 0 0 0 0 0 0 0 0 30 30 85");
    for (unsigned i = 0; i < lanes; i++) {
        unsigned any = random_below(random, limit);
        unsigned half = limit / 2;
        unsigned styles[] = {i / 2 + (i % 2) * half,
                             lanes - 1 - i,
                             offset,
                             offset + i,
                             2 * i + offset % 2,
                             i + (any % 2) * half,
                             any,
                             any % half,
                             stride * i + offset % stride,
                             i / stride + (i % stride) * (lanes / stride)};
        g_string_append(text, i ? ", " : "<");
        if (random && random_percent(random, loose_percent)) {
            g_string_append(text, "i32 poison");
        } else {
            g_string_append_printf(text, "i32 %u", styles[style] % limit);
        }
    }
    g_string_append_c(text, '>');
}

/* Most calls with several odd immediates at once would be refused. */
static char *choose_immediate(const FormOperand *operand, bool is_any, GRand *random)
{
    g_autofree char *chosen =
        random_item(is_any || random_percent(random, 35) ? random : NULL, operand->choices, '|');
    if (*chosen == '*') {
        g_free(chosen);
        chosen = g_strdup_printf("%u", random_below(random, 48));
    }
    return operand->limit && strtoul(chosen, NULL, 10) >= operand->limit ? g_strdup("0")
                                                                         : g_steal_pointer(&chosen);
}

char *form_fill(const Form *form, char *const *values, GRand *random)
{
    GString *text = g_string_new(NULL);
    for (char *at = form->pattern; *at;) {
        g_autofree char *chosen = NULL;
        if (*at != '$') {
            g_string_append_c(text, *at++);
        } else if (at[1] == '(') {
            const char *end = syntax_skip_term(at + 1);
            g_autofree char *choices = g_strndup(at + 2, end - at - 3);
            chosen = random_item(random, choices, '|');
            at += end - at;
        } else if (at[1] == 'm') {
            unsigned lanes = strtoul(at + 2, &at, 10);
            append_mask(text, lanes, strtoul(at + 1, &at, 10), random);
        } else {
            unsigned index = strtoul(at + 1, &at, 10);
            const FormOperand *operand = FORM_OPERAND(form, index);
            bool is_any = g_str_equal(values[index], FORM_ANY_IMMEDIATE);
            chosen = *values[index] && !is_any ? g_strdup(values[index])
                                               : choose_immediate(operand, is_any, random);
        }
        g_string_append(text, chosen ? chosen : "");
    }
    return g_string_free(text, FALSE);
}

Program *form_program(const Form *form, const Backend *backend, GRand *random)
{
    g_autoptr(Program) scope = program_new();
    if (form->declaration) {
        program_add_entity(scope, form->declaration);
    }
    g_autofree char **values = g_new(char *, form->operands->len + 1);
    for (guint i = 0; i < form->operands->len; i++) {
        values[i] = FORM_OPERAND(form, i)->choices ? "" : "%x";
    }
    g_autofree char *text = form_fill(form, values, random);
    g_autoptr(Instruction) instruction =
        instruction_new(form->result->kind == TYPE_VOID ? NULL : "%v", text, scope->scope);
    return extract_instruction(scope, NULL, instruction, backend, true);
}
