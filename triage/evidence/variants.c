#include "triage/evidence/variants.h"

#include "base/text.h"
#include "codegen/target/machine.h"
#include "generator/build/extract.h"
#include "ir/natural.h"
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

static char *with_type(const Failure *failure, const Type *from, const Type *to)
{
    g_autoptr(Program) program = from == to ? NULL : natural_retype(failure->program, from, to);
    g_autofree char *ir = program ? program_text(program) : NULL;
    return ir && compiles(failure, &failure->request.target, ir)
               ? g_strdup_printf("with `%s` in place of `%s`", to->text, from->text)
               : NULL;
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
    char *phrase = NULL;
    for (char **name = names; !phrase && *name; name++) {
        phrase = with_type(failure, scalar, type_of(*name));
    }
    return phrase;
}

static char *with_one_member(const Failure *failure, const Type *type)
{
    const Type *member = type_is_aggregate(type) ? type_member(type, 0) : NULL;
    return member ? with_type(failure, type, member) : NULL;
}

static char *with_other_length(const Failure *failure, const Type *type)
{
    g_autoptr(GPtrArray) types = types_of(failure->program);
    bool is_only_vector = true;
    for (guint i = 0; i < types->len; i++) {
        is_only_vector &= types->pdata[i] == type || !type_is_vector(types->pdata[i]);
    }
    unsigned lengths[] = {1U << g_bit_storage(type->count), 1U << g_bit_storage(type->count) >> 2, 4, 0};
    for (size_t i = 0; type_is_vector(type) && !type->is_scalable && i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(Program) program = program_copy(failure->program);
        resize_vectors(program, type->count, lengths[i]);
        g_autofree char *ir = program_text(program);
        if (lengths[i] != 1 && compiles(failure, &failure->request.target, ir)) {
            return lengths[i] ? g_strdup_printf("with %u lanes in place of %u", lengths[i], type->count)
                   : is_only_vector
                       ? g_strdup_printf("with `%s` in place of `%s`", type->element->text, type->text)
                       : g_strdup_printf("with scalars in place of the vectors of %u lanes", type->count);
        }
    }
    return NULL;
}

static char *in_other_space(const Failure *failure, const Type *type)
{
    const Type *pointer = type->scalar;
    bool has_choice =
        pointer->kind == TYPE_POINTER && target_backend(&failure->request.target)->address_spaces;
    return has_choice ? with_type(failure, pointer, type_pointer(pointer->address_space == 1 ? 3 : 1)) : NULL;
}

static char *without_qualifier(const Failure *failure)
{
    static const char *const words[] = {"thread_local ", "volatile ", "syncscope(\"singlethread\") "};
    g_autofree char *ir = program_text(failure->program);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autoptr(GString) changed = g_string_new(ir);
        if (g_string_replace(changed, words[i], "", 0) &&
            compiles(failure, &failure->request.target, changed->str)) {
            return g_strdup_printf("without `%.*s`", (int)strlen(words[i]) - 1, words[i]);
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

GStrv variants_that_compile(const Failure *failure, bool *has_other_types)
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
            *has_other_types |= i < G_N_ELEMENTS(by_type);
        }
    }
    return g_strv_builder_end(found);
}
