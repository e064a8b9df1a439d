/* Writes calls and returns: direct, indirect, variadic and tail calls, in each convention. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/edit.h"

#include <string.h>

enum {
    FEW_ARGUMENTS = 4,
    MANY_ARGUMENTS = 24, /* more than any target has registers for */
};

const char *builder_choose_convention(const Generator *generator, unsigned percent)
{
    const char *conventions = catalogue_dialect(generator->catalogue)->backend->conventions;
    bool is_default = !conventions || !random_percent(generator->random, percent);
    g_autofree char *name = random_item(generator->random, is_default ? "" : conventions, ' ');
    g_autofree char *prefix = g_strconcat(name, *name ? " " : "", NULL);
    bool is_allowed = steering_allows_words(generator->steering, prefix, generator->random) &&
                      (!generator->runnable || g_str_equal(name, "fastcc"));
    return text_intern(is_allowed ? prefix : "");
}

static const char *choose_extension(Builder *builder, const Type *type)
{
    bool is_narrow = type->kind == TYPE_INTEGER && type->bits < 64;
    unsigned draw = random_below(builder->random, 6);
    return is_narrow && draw < 2 ? (draw ? "zeroext " : "signext ") : "";
}

/* An argument in memory gets a stack slot, so that it is as large and as aligned as it claims. */
static void add_memory_argument(Builder *builder, Function *callee, GString *arguments, const char *attribute)
{
    const Type *type = builder_any_type(builder);
    type = type->is_scalable || random_percent(builder->random, 40)
               ? type_format("[%u x i%u]", 1 + random_below(builder->random, 70),
                             8U << random_below(builder->random, 4))
               : type;
    unsigned alignment = 1U << random_below(builder->random, 7);
    const Type *pointer = type_pointer(builder->dialect->alloca_space);
    const char *slot = builder_new_name(builder, 'v');
    g_autofree char *text =
        g_strdup_printf("alloca %s, align %u, addrspace(%u)", type->text, alignment, pointer->address_space);
    Block *entry = FUNCTION_BLOCK(builder->function, 0);
    g_ptr_array_insert(entry->instructions, 0, instruction_new(slot, text, builder->program->scope));
    builder->index += builder->block == entry;

    g_autofree char *attributes = g_strdup_printf("%s(%s) align %u ", attribute, type->text, alignment);
    g_autofree char *name = g_strdup_printf("%%a%u", callee->parameters->len);
    g_string_append_printf(arguments, "%s%s %s%s", arguments->len ? ", " : "", pointer->text, attributes,
                           slot);
    function_add_parameter(callee, pointer, attributes, name);
}

static void add_argument(Builder *builder, Function *callee, GString *arguments, const Type *type)
{
    g_autofree char *value = builder_any_value(builder, type);
    g_autofree char *name = g_strdup_printf("%%a%u", callee->parameters->len);
    const char *attributes = random_percent(builder->random, 3) && !builder->generator->runnable
                                 ? "inreg "
                                 : choose_extension(builder, type);
    g_string_append_printf(arguments, "%s%s %s%s", arguments->len ? ", " : "", type->text, attributes, value);
    function_add_parameter(callee, type, attributes, name);
}

/* Returns their text. */
static char *choose_arguments(Builder *builder, Function *callee, bool may_use_memory)
{
    GRand *random = builder->random;
    GString *arguments = g_string_new(NULL);
    if (may_use_memory && callee->result->kind == TYPE_VOID && random_percent(random, 25)) {
        add_memory_argument(builder, callee, arguments, "sret");
    }
    unsigned count = random_below(random, random_percent(random, 25) ? MANY_ARGUMENTS : FEW_ARGUMENTS);
    const Type *type = builder_current_type(builder);
    for (unsigned i = 0; i < count; i++) {
        type = random_percent(random, count > FEW_ARGUMENTS ? 20 : 70) ? builder_current_type(builder) : type;
        if (may_use_memory && random_percent(random, 6)) {
            add_memory_argument(builder, callee, arguments, "byval");
        } else if (steering_allows_parameter(builder->generator->steering, type, random)) {
            add_argument(builder, callee, arguments, type);
        }
    }
    return g_string_free(arguments, FALSE);
}

/* A small function for the first one to call. */
static void define_callee(Builder *caller, Function *callee)
{
    Block *block = function_insert_block(callee, 0, "%entry");
    g_ptr_array_add(block->instructions, instruction_new(NULL, "unreachable", NULL));
    g_auto(Builder) builder = {0};
    builder_begin(&builder, caller->generator, caller->program, callee, block, 0);
    builder.target_percent = 0;
    builder.style = caller->style;
    builder.style.call_percent = 0;
    for (guint i = 0; i < builder.values->len; i++) {
        BUILDER_VALUE(&builder, i)->is_used = false;
    }
    builder_write_code(&builder, 3);
    g_autofree char *value =
        callee->result->kind == TYPE_VOID ? g_strdup("") : builder_any_value(&builder, callee->result);
    builder_keep_alive(&builder, 0);
    g_ptr_array_remove_index(builder.block->instructions, builder.index);
    builder_put(&builder, NULL, "ret %s%s%s", callee->result->text, *value ? " " : "", value);
}

/* The callee's type, which a call must spell out if it is variadic. */
static char *type_for_call(const Function *callee)
{
    GString *text = g_string_new(callee->result->text);
    for (guint i = 0; callee->is_variadic && i < callee->parameters->len; i++) {
        g_string_append_printf(text, "%s%s, ", i ? "" : " (", FUNCTION_PARAMETER(callee, i)->type->text);
    }
    return g_string_free(g_string_append(text, !callee->is_variadic      ? ""
                                               : callee->parameters->len ? "...)"
                                                                         : " (...)"),
                         FALSE);
}

/* An address that was passed in, loaded, chosen, computed or taken from a vector. NULL if there is no way to
 * one. */
static const char *computed_callee(Builder *builder)
{
    const Type *pointer = type_pointer(builder->dialect->program_space);
    const char *cast = random_percent(builder->random, 50) ? builder_cast_address(builder, pointer) : NULL;
    if (cast) {
        return cast;
    }
    for (int tries = random_percent(builder->random, 60) ? 20 : 0; tries > 0; tries--) {
        const Type *source =
            tries % 2 ? pointer
                      : type_format("<%u x %s>", 2U << random_below(builder->random, 3), pointer->text);
        const Form *form = builder_choose_form(builder, source);
        const char *name = form && form->result == pointer ? builder_emit_form(builder, form) : NULL;
        if (name) {
            BUILDER_VALUE(builder, builder->values->len - 1)->is_used = true;
            return name;
        }
    }
    return builder_obtain_register(builder, pointer);
}

/* An outside function is named after its signature, so that programs can share a module. */
static char *declare_outside(Builder *builder, Function *callee)
{
    g_autofree char *unnamed = function_declaration(callee);
    callee->name = builder_global_name(builder, "outside", unnamed);
    return function_declaration(callee);
}

/* `marker` is "tail ", "musttail " or "". Returns as builder_emit(). */
static const char *emit_call(Builder *builder, const Function *callee, const char *target, const char *marker,
                             const char *arguments)
{
    g_autofree char *type = type_for_call(callee);
    g_autofree char *text = g_strdup_printf("%scall %s%s %s(%s)%s", marker, callee->prefix, type, target,
                                            arguments, builder->is_strict ? " strictfp" : "");
    return steering_allows_words(builder->generator->steering, text, builder->random)
               ? builder_emit(builder, callee->result, "%s", text)
               : NULL;
}

static const char *write_call(Builder *builder, const Type *result, bool is_tail)
{
    GRand *random = builder->random;
    bool is_runnable = builder->generator->runnable != NULL;
    bool is_defined = builder->program->functions->len == 1 && (is_runnable || random_percent(random, 25));
    if (is_runnable && !is_defined) {
        return NULL;
    }
    g_autoptr(Program) holder = program_new();
    Function *callee = program_add_function(holder, "@callee");
    callee->prefix = is_tail && !edit_is_kernel(builder->function) &&
                             g_str_has_suffix(builder->function->prefix, "cc ") &&
                             strchr(builder->function->prefix, ' ')[1] == '\0'
                         ? builder->function->prefix
                         : builder_choose_convention(builder->generator, 25);
    callee->result = result;
    /* `tail` promises that the callee uses no slot of the caller's. */
    g_autofree char *arguments = choose_arguments(builder, callee, !is_runnable && !is_tail);
    if (!is_defined && !*callee->prefix && !strstr(arguments, "sret(") && random_percent(random, 15)) {
        callee->is_variadic = true;
        g_array_set_size(callee->parameters, random_below(random, callee->parameters->len + 1));
    }
    const char *target = !is_defined && random_percent(random, 20) ? computed_callee(builder) : NULL;
    g_autofree char *declaration = is_defined || target ? NULL : declare_outside(builder, callee);
    const char *name =
        emit_call(builder, callee, target ? target : callee->name, is_tail ? "tail " : "", arguments);
    if (name && is_defined) {
        g_ptr_array_add(builder->program->functions, g_ptr_array_steal_index(holder->functions, 0));
        define_callee(builder, callee);
    } else if (name && declaration) {
        program_add_line(builder->program, declaration);
    }
    return name;
}

void builder_write_call(Builder *builder)
{
    const Type *result = random_percent(builder->random, 25) && !builder->generator->runnable
                             ? type_of("void")
                             : builder_current_type(builder);
    write_call(builder, result, false);
}

/* The callee has the caller's own signature, and gets its arguments in another order. */
static const char *write_musttail(Builder *builder)
{
    const Function *function = builder->function;
    g_autoptr(Program) holder = program_new();
    Function *callee = program_add_function(holder, "@callee");
    callee->result = function->result;
    callee->prefix = function->prefix;
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (guint i = 0; i < function->parameters->len; i++) {
        const Parameter *parameter = FUNCTION_PARAMETER(function, i);
        const Parameter *other =
            FUNCTION_PARAMETER(function, random_below(builder->random, function->parameters->len));
        g_string_append_printf(arguments, "%s%s %s%s", i ? ", " : "", parameter->type->text,
                               parameter->attributes,
                               other->type == parameter->type ? other->name : parameter->name);
        function_add_parameter(callee, parameter->type, parameter->attributes, parameter->name);
    }
    g_autofree char *declaration = declare_outside(builder, callee);
    program_add_line(builder->program, declaration);
    return emit_call(builder, callee, callee->name, "musttail ", arguments->str);
}

static Value value_to_return(Builder *builder)
{
    bool may_return = !edit_is_kernel(builder->function) && !builder->generator->runnable &&
                      random_percent(builder->random, 75);
    for (guint i = builder->values->len; may_return && i-- > 0;) {
        Value *value = BUILDER_VALUE(builder, i);
        if (!value->is_used &&
            steering_allows_parameter(builder->generator->steering, value->type, builder->random)) {
            value->is_used = true;
            return *value;
        }
    }
    return (Value){"", type_of("void")};
}

static bool has_stack_slot(const Program *program)
{
    for (Place at = {0}; program_next(program, &at);) {
        if (instruction_is(at.instruction, "alloca")) {
            return true;
        }
    }
    return false;
}

void builder_write_return(Builder *builder)
{
    Function *function = builder->function;
    Value result = value_to_return(builder);
    function->result = result.type;
    builder_keep_alive(builder, 0);
    bool may_call = !builder->dialect->backend->has_only_kernels && !builder->generator->runnable &&
                    !has_stack_slot(builder->program);
    if (may_call && random_percent(builder->random, 2 * builder->style.call_percent)) {
        bool has_plain_prefix = !*function->prefix || g_str_equal(function->prefix, "fastcc ");
        bool is_forced = has_plain_prefix && !function->is_variadic && random_percent(builder->random, 15);
        const char *name = is_forced ? write_musttail(builder) : write_call(builder, result.type, true);
        result.name = name ? name : result.name;
    }
    g_ptr_array_remove_index(builder->block->instructions, builder->index);
    builder_put(builder, NULL, "ret %s%s%s", result.type->text, *result.name ? " " : "", result.name);
}

void builder_write_variadic(Builder *builder)
{
    const Dialect *dialect = builder->dialect;
    if (*builder->function->prefix || builder->is_strict ||
        !steering_allows_words(builder->generator->steering, "...", builder->random)) {
        return;
    }
    builder->function->is_variadic = true;
    const Type *pointer = type_pointer(dialect->alloca_space);
    const char *list = builder_new_name(builder, 'v');
    builder_put(builder, list, "alloca [8 x i64], align 16, addrspace(%u)", dialect->alloca_space);
    /* Before LLVM 19 they take a pointer into space 0, and no other. */
    g_autofree char *suffix =
        dialect->major >= 19 ? g_strconcat(".", type_mangled(pointer), NULL) : g_strdup("");
    if (dialect->major < 19 && dialect->alloca_space) {
        return;
    }
    for (int is_end = 0; is_end <= 1; is_end++) {
        g_autofree char *callee =
            g_strdup_printf("void @llvm.va_%s%s(%s", is_end ? "end" : "start", suffix, pointer->text);
        g_autofree char *declaration = g_strdup_printf("declare %s)", callee);
        program_add_line(builder->program, declaration);
        builder_put(builder, NULL, "call %s %s)", callee, list);
        for (unsigned count = is_end ? 0 : random_below(builder->random, 4); count > 0; count--) {
            g_autofree char *type = random_item(builder->random, "i32 i32 i64 double ptr", ' ');
            builder_emit(builder, type_of(type), "va_arg %s %s, %s", pointer->text, list, type);
        }
    }
}
