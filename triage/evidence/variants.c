#include "triage/evidence/variants.h"

#include "base/text.h"
#include "codegen/target/machine.h"
#include "generator/build/extract.h"
#include "ir/resize.h"

#include <string.h>

enum {
    MAX_TYPES = 6,
    MAX_INSTRUCTIONS = 12,
};

static bool compiles(const Failure *failure, const Target *target, const char *ir)
{
    Request request = request_hurried(failure->request);
    request.target = *target;
    g_autoptr(Outcome) outcome = oracle_ask(&request, ir);
    return outcome->kind == KIND_OK;
}

static bool compiles_with(const Failure *failure, const char *from, const char *to)
{
    g_autofree char *ir = program_text(failure->program);
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![\\w.%%@])%s(?!\\w)", escaped);
    g_auto(GStrv) pieces = g_regex_split_simple(pattern, ir, 0, 0);
    g_autofree char *changed = g_strjoinv(to, pieces);
    return !g_str_equal(ir, changed) && compiles(failure, &failure->request.target, changed);
}

/* The distinct types of its values, in order. */
static GPtrArray *types_of(const Program *program)
{
    GPtrArray *types = g_ptr_array_new();
    for (Place at = {0}; program_next(program, &at);) {
        for (unsigned i = 0; i <= at.instruction->operand_count && types->len < MAX_TYPES; i++) {
            const Operand *operand = i ? &at.instruction->operands[i - 1] : &(Operand){at.instruction->type};
            if (operand->type && !operand->is_fixed && !g_ptr_array_find(types, operand->type, NULL)) {
                g_ptr_array_add(types, (gpointer)operand->type);
            }
        }
    }
    return types;
}

static char *with_other_element(const Failure *failure, const Type *type)
{
    const Type *scalar = type->scalar;
    const char *choices = scalar->kind == TYPE_FLOAT     ? "float half double"
                          : scalar->kind != TYPE_INTEGER ? ""
                          : scalar->bits > 32            ? "i64 i32"
                          : scalar->bits > 8             ? "i32 i16 i64"
                                                         : "i8 i16 i32";
    g_auto(GStrv) names = g_strsplit(choices, " ", -1);
    for (char **name = names; *name; name++) {
        if (compiles_with(failure, scalar->text, *name)) {
            return g_strdup_printf("with `%s` in place of `%s`", *name, scalar->text);
        }
    }
    return NULL;
}

static char *with_one_member(const Failure *failure, const Type *type)
{
    const Type *member = type_is_aggregate(type) ? type_member(type, 0) : NULL;
    return member && compiles_with(failure, type->text, member->text)
               ? g_strdup_printf("with `%s` in place of `%s`", member->text, type->text)
               : NULL;
}

static char *with_other_length(const Failure *failure, const Type *type)
{
    unsigned lengths[] = {1U << g_bit_storage(type->count), 1U << g_bit_storage(type->count) >> 2, 4, 0};
    for (size_t i = 0; type_is_vector(type) && !type->is_scalable && i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(Program) program = program_copy(failure->program);
        resize_vectors(program, type->count, lengths[i]);
        g_autofree char *ir = program_text(program);
        if (lengths[i] != 1 && compiles(failure, &failure->request.target, ir)) {
            return lengths[i]
                       ? g_strdup_printf("with %u lanes in place of %u", lengths[i], type->count)
                       : g_strdup_printf("with `%s` in place of `%s`", type->element->text, type->text);
        }
    }
    return NULL;
}

static char *in_other_space(const Failure *failure, const Type *type)
{
    unsigned space = type->scalar->address_space;
    g_autofree char *from = g_strdup_printf("addrspace(%u)", space);
    const char *to = space == 1 ? "addrspace(3)" : "addrspace(1)";
    return space && compiles_with(failure, from, to) ? g_strdup_printf("with `%s` in place of `%s`", to, from)
                                                     : NULL;
}

static char *without_qualifier(const Failure *failure)
{
    static const char *const words[] = {"thread_local", "volatile", "syncscope(\"singlethread\")"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (compiles_with(failure, words[i], "")) {
            return g_strdup_printf("without `%s`", words[i]);
        }
    }
    return NULL;
}

static char *at_other_level(const Failure *failure)
{
    Target target = failure->request.target;
    target.level = text_intern(g_strcmp0(target.level, "0") == 0 ? "2" : "0");
    g_autofree char *ir = program_text(failure->program);
    return compiles(failure, &target, ir) ? g_strdup_printf("at `-O%s`", target.level) : NULL;
}

static char *on_other_cpu(const Failure *failure)
{
    const char *list = target_backend(&failure->request.target)->variants;
    g_auto(GStrv) variants = g_strsplit(list ? list : "", " ", -1);
    g_autofree char *ir = program_text(failure->program);
    for (char **variant = variants; *variant; variant++) {
        g_auto(GStrv) parts = g_strsplit(*variant, ":", 2);
        Target target = failure->request.target;
        target.cpu = *parts[0] ? text_intern(parts[0]) : NULL;
        target.features = text_intern(parts[1]);
        if (target.cpu && machine_validate(failure->request.compiler, &target, NULL) &&
            compiles(failure, &target, ir)) {
            return g_strdup_printf("with `-mcpu=%s%s%s`", target.cpu, parts[1] ? " -mattr=" : "",
                                   parts[1] ? parts[1] : "");
        }
    }
    return NULL;
}

static char *taken_apart(const Failure *failure)
{
    unsigned count = 0;
    if (failure_lone_instruction(failure) || program_instruction_count(failure->program) > MAX_INSTRUCTIONS) {
        return NULL;
    }
    for (Place at = {0}; program_next(failure->program, &at);) {
        if (!instruction_stands_alone(at.instruction)) {
            continue;
        }
        g_autoptr(Program) alone = extract_instruction(failure->program, at.function, at.instruction,
                                                       target_backend(&failure->request.target), false);
        g_autofree char *ir = program_text(alone);
        if (!compiles(failure, &failure->request.target, ir)) {
            return NULL;
        }
        count++;
    }
    return count > 1 ? g_strdup("with each operation in a function of its own") : NULL;
}

GStrv variants_that_compile(const Failure *failure)
{
    static char *(*const by_type[])(const Failure *, const Type *) = {with_other_element, with_one_member,
                                                                      with_other_length, in_other_space};
    static char *(*const others[])(const Failure *) = {without_qualifier, taken_apart, at_other_level,
                                                       on_other_cpu};
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GPtrArray) types = types_of(failure->program);
    for (size_t i = 0; i < G_N_ELEMENTS(by_type) + G_N_ELEMENTS(others); i++) {
        g_autofree char *phrase =
            i < G_N_ELEMENTS(by_type) ? NULL : others[i - G_N_ELEMENTS(by_type)](failure);
        for (guint k = 0; !phrase && i < G_N_ELEMENTS(by_type) && k < types->len; k++) {
            phrase = by_type[i](failure, types->pdata[k]);
        }
        if (phrase) {
            g_strv_builder_add(found, phrase);
        }
    }
    return g_strv_builder_end(found);
}
