/* Where the builder gets operands: earlier values, parameters, globals, constants, and new code. */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/edit.h"

enum {
    MAX_PARAMETERS = 12,
    MAX_DEPTH = 3,
};

/* The latest unused value makes the longest chains. */
static const char *existing_value(Builder *builder, const Type *type)
{
    const char *chosen = NULL;
    unsigned seen = 0;
    for (guint i = builder->values->len; i-- > 0 && seen < 6;) {
        const Value *value = BUILDER_VALUE(builder, i);
        if (value->type == type && !value->is_used && random_percent(builder->random, 85)) {
            return value->name;
        }
        /* A pattern seldom has one value in two places, and most that do are folded away first. */
        bool may_repeat =
            !builder->is_snippet || type->kind == TYPE_POINTER || random_percent(builder->random, 15);
        if (value->type == type && may_repeat && random_below(builder->random, ++seen) == 0) {
            chosen = value->name;
        }
    }
    return chosen;
}

const char *builder_add_parameter(Builder *builder, const Type *type, const char *attributes)
{
    if (!steering_allows_parameter(builder->generator->steering, type, builder->random)) {
        return NULL;
    }
    const char *name = builder_new_name(builder, 'a');
    /* A kernel's are all uniform. */
    bool is_implied = edit_is_kernel(builder->function) &&
                      g_strcmp0(attributes, builder->dialect->backend->uniform_attribute) == 0;
    function_add_parameter(builder->function, type, is_implied ? "" : attributes, name);
    builder_add_value(builder, name, type, true);
    return name;
}

static const char *new_parameter(Builder *builder, const Type *type)
{
    Function *function = builder->function;
    bool is_crowded = function->parameters->len >= MAX_PARAMETERS * (type->kind == TYPE_POINTER ? 2U : 1U);
    if (!builder->may_add_parameters || is_crowded) {
        return NULL;
    }
    const char *uniform = builder->dialect->backend->uniform_attribute;
    const char *attribute = "";
    if (uniform && random_percent(builder->random, 30)) {
        attribute = uniform;
    } else if (type->kind == TYPE_INTEGER && type->bits < 32 && random_percent(builder->random, 30)) {
        attribute = random_percent(builder->random, 50) ? "zeroext " : "signext ";
    }
    return builder_add_parameter(builder, type, attribute);
}

/* A global's name says all there is to it, so that programs can share a module. */
static const char *global_address(Builder *builder, const Type *pointer)
{
    unsigned space = pointer->address_space;
    const Dialect *dialect = builder->dialect;
    /* A GPU keeps no variables in flat or private memory. */
    if (dialect->backend->is_gpu && (!space || space == 5)) {
        return NULL;
    }
    bool is_shared = dialect->backend->is_gpu && space == dialect->spaces[1];
    bool is_defined = is_shared || random_percent(builder->random, 40);
    static const char *const models[] = {"", "thread_local ", "thread_local(localdynamic) ",
                                         "thread_local(initialexec) ", "thread_local(localexec) "};
    unsigned model = !dialect->backend->is_gpu && random_percent(builder->random, 25)
                         ? random_below(builder->random, G_N_ELEMENTS(models))
                         : 0;
    g_autofree char *name =
        g_strdup_printf("@%s%u%.*s", is_defined ? "table" : "outside", space, (int)model, "tttt");
    g_autofree char *line = g_strdup_printf("%s = %s %saddrspace(%u) %s [256 x i32]%s, align 16", name,
                                            is_defined ? "internal" : "external", models[model], space,
                                            dialect_is_writable(dialect, space) ? "global" : "constant",
                                            is_shared    ? " poison"
                                            : is_defined ? " zeroinitializer"
                                                         : "");
    if (is_shared && !edit_is_kernel(builder->function)) {
        return NULL;
    }
    program_add_line(builder->program, line);
    return text_intern(name);
}

const char *builder_compute(Builder *builder, const Type *type, const Type *source)
{
    bool converts = type->scalar->kind != TYPE_POINTER && !type_is_aggregate(type) &&
                    !type_is_aggregate(source) &&
                    random_percent(builder->random, type->scalar->bits == 1 ? 90 : 50);
    const GPtrArray *forms = catalogue_instruction_forms(builder->generator->catalogue,
                                                         converts ? type_like(type, source->scalar) : type);
    const Form *chosen = NULL;
    for (guint i = 0, total = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        if (form->result == type && (converts || g_str_equal(form->operation, "load"))) {
            total += form->weight;
            chosen = random_below(builder->random, total) < form->weight ? form : chosen;
        }
    }
    return chosen ? builder_emit_form(builder, chosen) : NULL;
}

const char *builder_obtain_register(Builder *builder, const Type *type)
{
    const char *existing = existing_value(builder, type);
    if (existing &&
        random_percent(builder->random, type->scalar->bits == 1 && !builder->is_snippet ? 50 : 88)) {
        return existing;
    }
    const char *made = NULL;
    bool prefers_parameter =
        type->kind == TYPE_POINTER || random_percent(builder->random, type->scalar->bits == 1 ? 20 : 65);
    made = prefers_parameter ? new_parameter(builder, type) : NULL;
    if (!made && builder->depth < MAX_DEPTH && type->kind != TYPE_POINTER) {
        builder->depth++;
        made = builder_compute(builder, type, builder_current_type(builder));
        builder->depth--;
    }
    return made ? made : existing ? existing : new_parameter(builder, type);
}

/* Base plus offset, as addressing modes want it. */
static const char *obtain_address(Builder *builder, const Type *pointer)
{
    GRand *random = builder->random;
    if (!dialect_has_space(builder->dialect, pointer->address_space)) {
        return builder_obtain_register(builder, pointer);
    }
    const char *base = random_percent(random, 12) ? global_address(builder, pointer) : NULL;
    base = base ? base : builder_obtain_register(builder, pointer);
    if (!base || builder->depth >= MAX_DEPTH || random_percent(random, 60)) {
        return base;
    }
    g_autofree char *offset = random_item(random, "1,2,4,7,16,63,255,1023,-1,-4,4096,100000", ',');
    const char *index = random_percent(random, 30) ? existing_value(builder, type_of("i32")) : NULL;
    const char *address = builder_emit(builder, pointer, "getelementptr %si%u, %s %s, i32 %s",
                                       random_percent(random, 50) ? "inbounds " : "", index ? 8U : 32U,
                                       pointer->text, base, index ? index : offset);
    return address ? address : base;
}

char *builder_obtain(Builder *builder, const Type *type, Role role, unsigned limit)
{
    static const unsigned constant_percent[] = {
        [ROLE_VALUE] = 24, [ROLE_DIVISOR] = 70, [ROLE_SHIFT] = 65, [ROLE_INDEX] = 85};
    if (type->kind == TYPE_POINTER) {
        return g_strdup(obtain_address(builder, type));
    }
    char *constant = random_percent(builder->random, constant_percent[role])
                         ? constant_random(builder->random, type, role, limit)
                         : NULL;
    const char *name = constant ? NULL : builder_obtain_register(builder, type);
    return name ? g_strdup(name) : constant ? constant : constant_random(builder->random, type, role, limit);
}

Role builder_role_of(const Instruction *instruction, unsigned index)
{
    const char *opcode = instruction->opcode;
    return index == 1 && text_has_word("udiv sdiv urem srem", opcode)                       ? ROLE_DIVISOR
           : index == 1 && text_has_word("shl lshr ashr", opcode)                           ? ROLE_SHIFT
           : index + 1 == instruction->operand_count && g_str_has_suffix(opcode, "element") ? ROLE_INDEX
                                                                                            : ROLE_VALUE;
}
