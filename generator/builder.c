#include "generator/builder.h"

#include "codegen/text.h"
#include "generator/edit.h"
#include "generator/random.h"

#include <string.h>

enum {
    MAX_PARAMETERS = 12,
    MAX_DEPTH = 3,
    MAX_WEIGHT = 70,
    AFFORDABLE_COST = 3,
};

static const struct {
    unsigned weight;
    const char *types;
} type_groups[] = {
    {44, "i32,i32,i32,i64,i64,float,float,double,i16,i16,i8,half,half,i1"},
    {5, "bfloat,bfloat,bfloat,i128,i128,fp128,i256"},
    {3, "i2,i4,i7,i12,i17,i24,i31,i33,i48,i65,i96"},
    {14, "<2 x i16>,<2 x i16>,<2 x half>,<2 x half>,<2 x bfloat>,<4 x i8>,<2 x i32>,<2 x float>,<2 x i8>,<2 "
         "x i1>"},
    {6, "<4 x i32>,<4 x float>,<4 x float>,<2 x i64>,<2 x double>,<4 x i16>,<4 x half>,<4 x bfloat>,<4 x "
        "i1>,<8 x i16>"},
};

static const Type *random_vector(GRand *random)
{
    static const unsigned lanes[] = {1, 1, 2, 3, 3, 3, 4, 5, 5, 6, 7, 8, 8, 16, 16, 32};
    g_autofree char *element = random_item(random, "i1,i8,i16,i32,i32,i64,half,bfloat,float,double", ',');
    return type_format("<%u x %s>", lanes[random_below(random, G_N_ELEMENTS(lanes))], element);
}

static const Type *random_aggregate(GRand *random)
{
    static const char members[] = "i8;i32;i64;i1;half;float;float;double;<2 x float>;[2 x i16];{ i8, i32 }";
    g_autofree char *first = random_item(random, members, ';');
    g_autofree char *second = random_item(random, members, ';');
    return random_percent(random, 50) ? type_format("{ %s, %s }", first, second)
                                      : type_format("[%u x %s]", 1 + random_below(random, 4), first);
}

const Type *builder_any_type(Builder *builder)
{
    GRand *random = builder->random;
    static GPtrArray *lists[G_N_ELEMENTS(type_groups)];
    unsigned draw = builder->generator->is_plain ? 0 : random_below(random, 82);
    for (size_t i = 0; i < G_N_ELEMENTS(type_groups); draw -= type_groups[i++].weight) {
        if (draw < type_groups[i].weight) {
            lists[i] = lists[i] ? lists[i] : type_list(type_groups[i].types);
            return random_element(random, lists[i]);
        }
    }
    if (builder->dialect->backend->has_scalable_vectors && random_percent(random, 40)) {
        g_autofree char *element = random_item(random, "i1,i8,i16,i32,i64,half,float,double", ',');
        return type_format("<vscale x %u x %s>", 1U << random_below(random, 4), element);
    }
    const Type *pointer =
        type_pointer(builder->dialect->spaces[random_below(random, builder->dialect->space_count)]);
    return draw < 5 ? random_vector(random) : draw < 8 ? random_aggregate(random) : pointer;
}

const char *builder_choose_attributes(const Generator *generator, unsigned percent)
{
    const char *own = catalogue_dialect(generator->catalogue)->backend->function_attributes;
    const char *const choices[] = {
        " strictfp",
        " strictfp",
        " optsize",
        " minsize optsize",
        " \"denormal-fp-math-f32\"=\"preserve-sign\"",
        " \"no-nans-fp-math\"=\"true\"",
        " \"no-nans-fp-math\"=\"true\" \"no-signed-zeros-fp-math\"=\"true\" \"unsafe-fp-math\"=\"true\"",
        " strictfp \"no-nans-fp-math\"=\"true\"",
        own ? own : ""};
    return text_intern(random_percent(generator->random, percent)
                           ? choices[random_below(generator->random, G_N_ELEMENTS(choices))]
                           : "");
}

void builder_add_value(Builder *builder, const char *name, const Type *type, bool is_used)
{
    if (name && type && type_is_plain(type)) {
        Value value = {text_intern(name), type, is_used};
        g_array_append_val(builder->values, value);
    }
}

static void add_block_values(Builder *builder, const Block *block, guint count)
{
    for (guint i = 0; i < count; i++) {
        const Instruction *instruction = BLOCK_INSTRUCTION(block, i);
        if (!instruction_is_terminator(instruction)) {
            builder_add_value(builder, instruction->name, instruction->type, true);
        }
    }
}

void builder_begin(Builder *builder, const Generator *generator, Program *program, Function *function,
                   Block *block, guint index)
{
    *builder = (Builder){generator,
                         catalogue_dialect(generator->catalogue),
                         generator->random,
                         program,
                         function,
                         block,
                         index,
                         g_array_new(FALSE, FALSE, sizeof(Value)),
                         edit_first_free_number(function)};
    builder->is_strict = strstr(function->suffix, "strictfp") != NULL;
    builder->may_add_parameters = function == PROGRAM_FUNCTION(program, 0);
    bool has_target_forms = generator->target_forms && generator->target_forms->len && !generator->is_plain;
    builder->target_percent =
        !has_target_forms || random_percent(builder->random, 45) ? 0 : 10 + random_below(builder->random, 70);
    for (int i = 0; i < BUILDER_PALETTE; i++) {
        builder->palette[i] = builder_any_type(builder);
    }
    for (guint i = 0; i < function->parameters->len; i++) {
        builder_add_value(builder, FUNCTION_PARAMETER(function, i)->name,
                          FUNCTION_PARAMETER(function, i)->type, true);
    }
    const Block *entry = FUNCTION_BLOCK(function, 0);
    add_block_values(builder, entry, block == entry ? 0 : entry->instructions->len);
    add_block_values(builder, block, index);
}

void builder_begin_snippet(Builder *builder, const Generator *generator, bool is_kernel, const char *suffix)
{
    const Backend *backend = catalogue_dialect(generator->catalogue)->backend;
    Program *program = program_new();
    Function *function = program_add_function(program, "@f");
    if (is_kernel || backend->has_only_kernels) {
        g_autofree char *prefix = g_strconcat(backend->kernel_convention, " ", NULL);
        function->prefix = text_intern(prefix);
    }
    function->suffix = suffix;
    builder_begin(builder, generator, program, function, function_insert_block(function, 0, "%entry"), 0);
    builder->is_snippet = true;
}

Program *builder_end_snippet(Builder *builder)
{
    builder_keep_alive(builder, 0);
    g_ptr_array_add(builder->block->instructions, instruction_ref(instruction_constant("ret void")));
    if (!builder->index) {
        g_clear_pointer(&builder->program, program_free);
    }
    return builder->program;
}

void builder_clear(Builder *builder)
{
    g_clear_pointer(&builder->values, g_array_unref);
}

const char *builder_new_name(Builder *builder, char stem)
{
    char name[16];
    g_snprintf(name, sizeof name, "%%%c%u", stem, builder->number++);
    return text_intern(name);
}

static void insert(Builder *builder, Instruction *instruction)
{
    g_ptr_array_insert(builder->block->instructions, (gint)builder->index++, instruction);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        for (guint v = builder->values->len; instruction_operand_is_register(instruction, i) && v-- > 0;) {
            Value *value = BUILDER_VALUE(builder, v);
            if (instruction_operand_is(instruction, i, value->name)) {
                value->is_used = true;
                break;
            }
        }
    }
    /* An atomic update whose result is not wanted has instructions of its own. */
    bool is_dropped = strstr(instruction->operation, "atomic") && !strstr(instruction->operation, "load") &&
                      random_percent(builder->random, 40);
    builder_add_value(builder, instruction->name, instruction->type, is_dropped);
}

static const char *insert_if_allowed(Builder *builder, Instruction *instruction, const char *name)
{
    if (!steering_allows(builder->generator->steering, instruction, builder->random)) {
        instruction_unref(instruction);
        return NULL;
    }
    insert(builder, instruction);
    return name ? name : "";
}

const char *builder_emit(Builder *builder, const Type *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *name = result->kind == TYPE_VOID ? NULL : builder_new_name(builder, 'v');
    return insert_if_allowed(builder, instruction_new(name, text, builder->program->scope), name);
}

void builder_put(Builder *builder, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    insert(builder, instruction_new(name, text, builder->program->scope));
}

const Type *builder_current_type(Builder *builder)
{
    guint count = builder->values->len;
    if (count && random_percent(builder->random, 70)) {
        const Value *recent =
            BUILDER_VALUE(builder, count - 1 - random_below(builder->random, MIN(count, 3)));
        /* Wide types compile slowly, and there is a pointer for every access. Both would crowd out the rest.
         */
        bool is_dull = type_bits(recent->type) > 64 || recent->type->kind == TYPE_POINTER ||
                       recent->type->scalar->bits == 1;
        if (!is_dull || random_percent(builder->random, 25)) {
            return recent->type;
        }
    }
    return builder->palette[random_below(builder->random, BUILDER_PALETTE)];
}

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

/* Strict and ordinary floating point may not share a function. */
static bool suits_function(const Builder *builder, const Form *form)
{
    if (!builder->is_strict || form->is_strict) {
        return builder->is_strict == form->is_strict;
    }
    return text_has_word("fneg freeze fence", form->operation) ||
           (!form->declaration && form->operation[0] != 'f' && !strstr(form->operation, "tofp"));
}

Role builder_role_of(const Instruction *instruction, unsigned index)
{
    const char *opcode = instruction->opcode;
    return index == 1 && text_has_word("udiv sdiv urem srem", opcode)                       ? ROLE_DIVISOR
           : index == 1 && text_has_word("shl lshr ashr", opcode)                           ? ROLE_SHIFT
           : index + 1 == instruction->operand_count && g_str_has_suffix(opcode, "element") ? ROLE_INDEX
                                                                                            : ROLE_VALUE;
}

const char *builder_emit_form_on(Builder *builder, const Form *form, const char *const *given)
{
    if (!suits_function(builder, form) || (builder->is_snippet && g_str_equal(form->operation, "alloca"))) {
        return NULL;
    }
    g_auto(GStrv) values = g_new0(char *, form->operands->len + 1);
    /* On constants alone it would be folded away. A target's intrinsic is not, and has patterns for them. */
    bool needs_register = !given && (!form->declaration || !builder->target_percent);
    for (guint i = 0; i < form->operands->len; i++) {
        const FormOperand *operand = FORM_OPERAND(form, i);
        if ((given && given[i]) || operand->choices) {
            values[i] = g_strdup(given && given[i] ? given[i] : "");
            continue;
        }
        bool is_last = i + 1 == form->operands->len;
        bool is_anchor = needs_register && operand->type->kind != TYPE_POINTER &&
                         (is_last || random_percent(builder->random, 80));
        values[i] = is_anchor ? g_strdup(builder_obtain_register(builder, operand->type))
                              : builder_obtain(builder, operand->type, operand->role, operand->limit);
        if (!values[i]) {
            return NULL;
        }
        needs_register = needs_register && !strchr("%@", values[i][0]);
    }
    g_autofree char *text = form_fill(form, values, builder->random);
    if (form->declaration) {
        program_add_entity(builder->program, form->declaration);
    }
    const char *name = form->result->kind == TYPE_VOID ? NULL : builder_new_name(builder, 'v');
    return insert_if_allowed(builder, instruction_new(name, text, builder->program->scope), name);
}

const char *builder_emit_form(Builder *builder, const Form *form)
{
    return builder_emit_form_on(builder, form, NULL);
}

const char *builder_emit_copy(Builder *builder, const Instruction *instruction, const char *const *given)
{
    const char **values = g_newa0(const char *, instruction->operand_count + 1);
    g_autoptr(GPtrArray) obtained = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        values[i] = given[i];
        if (!given[i] && !instruction->operands[i].is_fixed) {
            char *value =
                builder_obtain(builder, instruction->operands[i].type, builder_role_of(instruction, i),
                               instruction->operands[0].type->count);
            if (!value) {
                return NULL;
            }
            g_ptr_array_add(obtained, value);
            values[i] = value;
        }
    }
    const char *name = instruction->name ? builder_new_name(builder, 'v') : NULL;
    return insert_if_allowed(builder, instruction_with_values(instruction, name, values), name);
}

static const Form *draw_form(Builder *builder, const Type *type)
{
    Catalogue *catalogue = builder->generator->catalogue;
    const GPtrArray *forms = random_percent(builder->random, builder->is_strict             ? 60
                                                             : builder->generator->is_plain ? 5
                                                                                            : 24)
                                 ? catalogue_intrinsic_forms(catalogue, type)
                                 : NULL;
    forms = forms ? forms : catalogue_instruction_forms(catalogue, type);
    for (int tries = 0; forms->len && tries < 200; tries++) {
        const Form *form = random_element(builder->random, forms);
        unsigned weight = form->is_strict ? MAX_WEIGHT : form->weight;
        if (random_below(builder->random, MAX_WEIGHT) < weight && suits_function(builder, form)) {
            return form;
        }
    }
    return NULL;
}

const Form *builder_choose_form(Builder *builder, const Type *type)
{
    const Generator *generator = builder->generator;
    bool is_target = random_percent(builder->random, builder->target_percent);
    unsigned draws = !generator->is_guided ? 1 : is_target ? 3 : random_percent(builder->random, 40) ? 4 : 1;
    const Form *best = NULL;
    for (unsigned i = 0; i < draws; i++) {
        const Form *form =
            is_target ? random_element(builder->random, generator->target_forms) : draw_form(builder, type);
        if (!best || (form && steering_promise(generator->steering, form) >
                                  steering_promise(generator->steering, best))) {
            best = form;
        }
    }
    /* What is slow to compile is written less often, once it has been tried. */
    if (!best || is_target || best->cost <= AFFORDABLE_COST) {
        return best;
    }
    bool is_tired = generator->steering && steering_promise(generator->steering, best) < 0.3;
    return generator->is_plain || (is_tired && random_below(builder->random, best->cost) >= AFFORDABLE_COST)
               ? NULL
               : best;
}

void builder_keep_alive(Builder *builder, guint first)
{
    const Type *pointer = type_pointer(builder->dialect->spaces[0]);
    for (guint i = first, end = builder->values->len; i < end; i++) {
        Value value = *BUILDER_VALUE(builder, i);
        const char *base = value.is_used ? NULL : builder_obtain_register(builder, pointer);
        if (!base || BUILDER_VALUE(builder, i)->is_used) {
            continue;
        }
        /* A later store to the same place would make a plain one dead. */
        const char *slot = !builder->is_snippet && random_percent(builder->random, 60)
                               ? builder_emit(builder, pointer, "getelementptr i8, %s %s, i32 %u",
                                              pointer->text, base, 64 * builder->number)
                               : NULL;
        builder_emit(builder, type_of("void"), "store %s%s %s, %s %s", slot ? "" : "volatile ",
                     value.type->text, value.name, pointer->text, slot ? slot : base);
    }
}
