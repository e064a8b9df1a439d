/* Writes variables and aliases, with initializers that are made of constant expressions. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/edit.h"

#include <string.h>

enum {
    MAX_DEPTH = 2, /* of globals that are made for an initializer */
};

typedef struct {
    const char *name; /* NULL if steering has objected */
    const Type *type;
    unsigned space;
    bool is_thread_local;
} Variable;

/* What a variable is made for. */
typedef enum {
    FOR_CODE,
    FOR_INITIALIZER, /* its address must be a constant */
    FOR_ALIAS,       /* and it must be defined here for good */
} Purpose;

static char *initializer(Builder *builder, const Type *type);

const char *builder_global_name(Builder *builder, const char *stem, const char *text)
{
    static const char odd[] =
        "%s.%08x|%s-%08x|%s "
        "%08x|%.0s1%08x|%s$%08x|%s@%08x|%s\\C3\\A9%08x|%s<%08x>|%s\\22%08x|\\01%s%08x|.L%s%08x";
    g_autofree char *format = random_item(builder->random, odd, '|');
    g_autofree char *inner = g_strdup_printf(format, stem, g_str_hash(text));
    g_autofree char *quoted = g_strdup_printf("@\"%s\"", inner);
    g_autofree char *plain = g_strdup_printf("@%s_%08x", stem, g_str_hash(text));
    bool is_odd = random_percent(builder->random, 4) &&
                  steering_allows_global(builder->generator->steering, quoted, builder->random);
    return text_intern(is_odd ? quoted : plain);
}

/* A GPU keeps no variables in private memory, and only NVPTX moves those of the flat space elsewhere. */
static bool has_variables(const Dialect *dialect, unsigned space)
{
    const Backend *backend = dialect->backend;
    return dialect_has_space(dialect, space) && !dialect_rare_space(dialect, space) &&
           !(backend->is_gpu && (space == 5 || (backend->flat_space && (int)space == backend->flat_space) ||
                                 (!space && !backend->level_feature)));
}

static unsigned any_space(Builder *builder)
{
    const Dialect *dialect = builder->dialect;
    unsigned space = dialect->spaces[random_below(builder->random, dialect->common_space_count)];
    return has_variables(dialect, space) ? space : dialect->spaces[0];
}

static const Type *variable_type(Builder *builder)
{
    GRand *random = builder->random;
    const Dialect *dialect = builder->dialect;
    const Type *parts[2];
    for (int i = 0; i < 2; i++) {
        const Type *pointer =
            type_pointer(dialect->spaces[random_below(random, dialect->common_space_count)]);
        parts[i] = random_percent(random, 25) ? pointer : builder_any_type(builder);
        parts[i] = parts[i]->is_scalable ? parts[i]->scalar : parts[i];
    }
    unsigned shape = random_below(random, 10);
    return shape < 4 ? parts[0]
           : shape < 7
               ? type_format("[%u x %s]", random_below(random, 6), parts[0]->text)
               : type_format(shape == 9 ? "<{ %s, %s }>" : "{ %s, %s }", parts[0]->text, parts[1]->text);
}

/* Its name says all there is to it, so that programs can share a module. */
static const char *add_line(Builder *builder, const char *stem, const char *definition)
{
    if (!steering_allows_global(builder->generator->steering, definition, builder->random)) {
        return NULL;
    }
    const char *name = builder_global_name(builder, stem, definition);
    g_autofree char *line = g_strconcat(name, " = ", definition, NULL);
    program_add_line(builder->program, line);
    return name;
}

static char *choose_rarely(Builder *builder, unsigned percent, const char *choices)
{
    return random_percent(builder->random, percent) ? random_item(builder->random, choices, '|')
                                                    : g_strdup("");
}

static Variable add_variable(Builder *builder, unsigned space, const Type *type, Purpose purpose)
{
    GRand *random = builder->random;
    const Dialect *dialect = builder->dialect;
    bool is_gpu = dialect->backend->is_gpu;
    bool is_shared = is_gpu && space == dialect->spaces[1];
    bool is_constant = !dialect_is_writable(dialect, space) ||
                       (purpose != FOR_CODE && !is_shared && random_percent(random, 30));
    bool is_defined = purpose == FOR_ALIAS || random_percent(random, 70);
    g_autofree char *linkage = random_item(
        random,
        !is_defined ? "external |external |external dso_local |external hidden |extern_weak "
        : purpose == FOR_ALIAS || is_shared ? "|internal |private |hidden "
                                            : "|||internal |internal |private |dso_local |hidden |protected "
                                              "|weak |linkonce_odr |weak_odr |available_externally |common ",
        '|');
    bool is_common = g_str_equal(linkage, "common ");
    g_autofree char *model = choose_rarely(
        builder, is_gpu || purpose == FOR_INITIALIZER ? 0 : 20,
        "thread_local |thread_local(localdynamic) |thread_local(initialexec) |thread_local(localexec) ");
    g_autofree char *unnamed = choose_rarely(builder, 15, "unnamed_addr |local_unnamed_addr ");
    g_autofree char *section = choose_rarely(builder, is_common || is_gpu ? 0 : 5,
                                             ", section \"custom\"|, section \".data.custom\"");
    g_autofree char *alignment =
        choose_rarely(builder, purpose == FOR_CODE ? 100 : 50,
                      purpose == FOR_CODE ? ", align 16|, align 128|, align 4096"
                                          : ", align 1|, align 2|, align 8|, align 256");
    g_autofree char *value = !is_defined                               ? NULL
                             : is_shared                               ? g_strdup("poison")
                             : is_common || random_percent(random, 20) ? g_strdup("zeroinitializer")
                                                                       : initializer(builder, type);
    g_autofree char *definition =
        g_strdup_printf("%s%s%saddrspace(%u) %s%s %s%s%s%s%s", linkage, model, unnamed, space,
                        is_gpu && !is_shared && random_percent(random, 10) ? "externally_initialized " : "",
                        is_constant && !is_common ? "constant" : "global", type->text, value ? " " : "",
                        value ? value : "", *model || is_constant ? "" : section, alignment);
    return (Variable){add_line(builder, is_defined ? "table" : "outside", definition), type, space,
                      *model != '\0'};
}

/* The variable's address, or that of a place in it. */
static char *place_in(Builder *builder, Variable variable)
{
    return random_percent(builder->random, 70)
               ? g_strdup(variable.name)
               : g_strdup_printf("getelementptr (i8, %s %s, i%u %u)", type_pointer(variable.space)->text,
                                 variable.name, 32U << random_below(builder->random, 2),
                                 4 * random_below(builder->random, 3));
}

static Variable add_alias(Builder *builder, unsigned space, const Type *type)
{
    Variable variable = add_variable(builder, space, type, FOR_ALIAS);
    for (unsigned count = 1 + random_percent(builder->random, 20); variable.name && count > 0; count--) {
        g_autofree char *place = place_in(builder, variable);
        g_autofree char *linkage =
            random_item(builder->random,
                        count > 1 ? "|internal " : "|internal |private |hidden |weak |linkonce_odr ", '|');
        g_autofree char *definition =
            g_strdup_printf("%s%salias %s, %s %s", linkage, variable.is_thread_local ? "thread_local " : "",
                            type->text, type_pointer(space)->text, place);
        variable.name = add_line(builder, "alias", definition);
    }
    return variable;
}

static char *function_address(Builder *builder)
{
    const char *name = builder_global_name(builder, "outside", "void ()");
    g_autofree char *declaration =
        g_strdup_printf("declare void %s() addrspace(%u)", name, builder->dialect->program_space);
    program_add_line(builder->program, declaration);
    return g_strdup(name);
}

static char *constant_address(Builder *builder, unsigned space)
{
    GRand *random = builder->random;
    const Dialect *dialect = builder->dialect;
    const Backend *backend = dialect->backend;
    unsigned draw = builder->depth >= MAX_DEPTH ? 0 : random_below(random, 10);
    if (draw == 1) {
        return g_strdup_printf("inttoptr (i%u %u to %s)", 32U << random_below(random, 2),
                               16U << random_below(random, 12), type_pointer(space)->text);
    }
    if (draw == 2 && space == dialect->program_space && !backend->has_only_kernels) {
        return function_address(builder);
    }
    /* The flat space overlaps the others. */
    unsigned home = backend->is_gpu && (int)space == backend->flat_space ? any_space(builder) : space;
    Variable variable = {0};
    if (draw > 0 && has_variables(dialect, home) &&
        !(home != space && backend->flat_space && (int)home == backend->constant_space)) {
        builder->depth++;
        variable = add_variable(builder, home, variable_type(builder), FOR_INITIALIZER);
        builder->depth--;
    }
    g_autofree char *place = variable.name ? place_in(builder, variable) : g_strdup("null");
    return home == space ? g_steal_pointer(&place)
                         : g_strdup_printf("addrspacecast (%s %s to %s)", type_pointer(home)->text, place,
                                           type_pointer(space)->text);
}

/* What a linker can work out: an address, perhaps with an offset. NULL if the width is not a pointer's. */
static char *relocated_integer(Builder *builder, const Type *type)
{
    unsigned space = any_space(builder);
    const char *pointer = type_pointer(space)->text;
    g_autofree char *address = constant_address(builder, space);
    g_autofree char *first = g_strdup_printf("ptrtoint (%s %s to %s)", pointer, address, type->text);
    unsigned draw = type->bits == dialect_pointer_bits(builder->dialect, space)
                        ? random_below(builder->random, 3)
                        : G_MAXUINT;
    return draw == G_MAXUINT ? NULL
           : draw == 0       ? g_strdup_printf("add (%s %s, %s %u)", type->text, first, type->text,
                                               1 + random_below(builder->random, 40))
                             : g_steal_pointer(&first);
}

static char *composite(Builder *builder, const Type *type)
{
    const char *brackets = type->kind == TYPE_VECTOR ? "<>" : type->kind == TYPE_ARRAY ? "[]" : "{}";
    bool is_packed = g_str_has_prefix(type->text, "<{");
    GString *text = g_string_append_c(g_string_new(is_packed ? "<" : ""), brackets[0]);
    for (unsigned i = 0; i < type->count; i++) {
        const Type *member = type->kind == TYPE_STRUCT ? type->members[i] : type->element;
        g_autofree char *value = initializer(builder, member);
        g_string_append_printf(text, "%s%s %s", i ? ", " : "", member->text, value);
    }
    return g_string_free(g_string_append(g_string_append_c(text, brackets[1]), is_packed ? ">" : ""), FALSE);
}

static char *initializer(Builder *builder, const Type *type)
{
    GRand *random = builder->random;
    if (random_percent(random, 6) || type->count > 32 || (type_is_aggregate(type) && !type->count)) {
        return random_item(random, "zeroinitializer undef poison", ' ');
    }
    if (type->kind == TYPE_POINTER) {
        return constant_address(builder, type->address_space);
    }
    if (type->count) {
        return composite(builder, type);
    }
    char *relocated = type->kind == TYPE_INTEGER && type->bits >= 16 && random_percent(random, 15)
                          ? relocated_integer(builder, type)
                          : NULL;
    return relocated ? relocated : constant_random(random, type, ROLE_VALUE, 0);
}

char *builder_global_address(Builder *builder, unsigned address_space)
{
    GRand *random = builder->random;
    const Dialect *dialect = builder->dialect;
    bool is_flat = dialect->backend->is_gpu && (int)address_space == dialect->backend->flat_space;
    unsigned home = is_flat ? dialect->spaces[random_below(random, 2)] : address_space;
    if (!has_variables(dialect, home) ||
        (dialect->backend->is_gpu && home == dialect->spaces[1] && !edit_is_kernel(builder->function))) {
        return NULL;
    }
    /* Any access may follow, so it is large. A snippet's may name no other global. */
    const Type *type = builder->is_snippet || random_percent(random, 70)
                           ? type_of("[256 x i32]")
                           : type_format("{ %s, [1024 x i8] }", variable_type(builder)->text);
    Variable variable = !builder->is_snippet && random_percent(random, 8)
                            ? add_alias(builder, home, type)
                            : add_variable(builder, home, type, FOR_CODE);
    g_autofree char *place = !variable.name             ? NULL
                             : variable.is_thread_local ? g_strdup(variable.name)
                                                        : place_in(builder, variable);
    return !place || home == address_space
               ? g_steal_pointer(&place)
               : g_strdup_printf("addrspacecast (%s %s to %s)", type_pointer(home)->text, place,
                                 type_pointer(address_space)->text);
}

/* Lines that name the module's own function. */
static void mention_function(Builder *builder)
{
    static const char *const lines[] = {
        "@other = alias void (), $P @f",
        "@llvm.used = appending global [1 x $P] [$P @f], section \"llvm.metadata\"",
        "@llvm.global_ctors = appending global [1 x { i32, $P, ptr }] [{ i32, $P, ptr } { i32 65535, $P @f, "
        "ptr null }]",
        "@llvm.global_dtors = appending global [1 x { i32, $P, ptr }] [{ i32, $P, ptr } { i32 1, $P @f, ptr "
        "null }]",
    };
    g_autoptr(GString) line = g_string_new(lines[random_below(builder->random, G_N_ELEMENTS(lines))]);
    g_string_replace(line, "$P", type_pointer(builder->dialect->program_space)->text, 0);
    if (steering_allows_global(builder->generator->steering, line->str, builder->random)) {
        program_add_line(builder->program, line->str);
    }
}

Program *generator_globals(const Generator *generator)
{
    g_auto(Builder) builder = {0};
    builder_begin_snippet(&builder, generator, false, text_intern(""));
    builder.is_snippet = false;
    Program *program = builder.program;
    GRand *random = generator->random;
    for (unsigned count = 1 + random_below(random, 3); count > 0; count--) {
        unsigned space = any_space(&builder);
        const Type *type = variable_type(&builder);
        Variable variable = random_percent(random, 15) ? add_alias(&builder, space, type)
                                                       : add_variable(&builder, space, type, FOR_INITIALIZER);
        if (variable.name && random_percent(random, 30)) {
            builder_emit(&builder, type, "load %s, %s %s, align 1", type->text, type_pointer(space)->text,
                         variable.name);
        }
    }
    builder_keep_alive(&builder, 0);
    builder_put(&builder, NULL, "ret void");
    if (!builder.function->parameters->len && !edit_is_kernel(builder.function) &&
        random_percent(random, 6)) {
        mention_function(&builder);
    }
    return program;
}
