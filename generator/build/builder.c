#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"
#include "ir/attributes.h"
#include "ir/edit.h"

#include <string.h>

enum {
    MAX_WEIGHT = 70,
    AFFORDABLE_COST = 3,
    AIMED_PERCENT = 45, /* of operations; the others are its neighbours */
    AIMED_DRAWS = 30,
};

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

/* It must have the callee's signature. */
static bool has_forced_tail_call(const Function *function)
{
    for (guint b = 0; b < function->blocks->len; b++) {
        const Block *block = FUNCTION_BLOCK(function, b);
        if (block->instructions->len > 1 &&
            BLOCK_INSTRUCTION(block, block->instructions->len - 2)->flags & FLAG_MUSTTAIL) {
            return true;
        }
    }
    return false;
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
                         edit_first_free_number(function),
                         1};
    builder->is_strict = attributes_find(builder->program->scope, function->suffix, "strictfp") != NULL;
    builder->may_add_parameters = function == PROGRAM_FUNCTION(program, 0) && !has_forced_tail_call(function);
    builder->style = builder_choose_style(builder);
    bool has_target_forms = generator->target_forms && generator->target_forms->len && !generator->is_plain &&
                            builder->style.intrinsic_percent;
    builder->target_percent =
        !has_target_forms || random_percent(builder->random, 30) ? 0 : 10 + random_below(builder->random, 70);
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
    builder->attempts++;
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
    if (aim_leaves_out(builder->generator->aim, instruction) ||
        !steering_allows(builder->generator->steering, instruction, builder->random)) {
        builder->attempts++;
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

/* Strict and ordinary floating point may not share a function. */
bool builder_suits_form(const Builder *builder, const Form *form)
{
    if (builder->generator->runnable && !runnable_admits(builder->generator->runnable, form)) {
        return false;
    }
    if (!builder->is_strict || form->is_strict) {
        return builder->is_strict == form->is_strict;
    }
    return text_has_word("fneg freeze fence", form->operation) ||
           (!form->declaration && form->operation[0] != 'f' && !strstr(form->operation, "tofp"));
}

const char *builder_emit_form_on(Builder *builder, const Form *form, const char *const *given)
{
    if (!builder_suits_form(builder, form) ||
        (builder->is_snippet && g_str_equal(form->operation, "alloca"))) {
        return NULL;
    }
    g_auto(GStrv) values = g_new0(char *, form->operands->len + 1);
    /* On constants alone it is mostly folded away. A target's intrinsic is not, and has patterns for them. */
    bool needs_register = !given && (!form->declaration || !builder->target_percent) &&
                          !random_percent(builder->random, builder->style.folded_percent);
    for (guint i = 0; i < form->operands->len; i++) {
        const FormOperand *operand = FORM_OPERAND(form, i);
        if ((given && given[i]) || operand->choices) {
            values[i] = g_strdup(given && given[i] ? given[i] : "");
            continue;
        }
        bool is_last = i + 1 == form->operands->len;
        bool is_anchor = needs_register && operand->type->kind != TYPE_POINTER &&
                         (is_last || random_percent(builder->random, 100 - builder->style.constant_percent));
        /* A count or an index that is out of range gives poison, but a length would be undefined behaviour.
         */
        bool is_wild = (operand->role == ROLE_SHIFT || operand->role == ROLE_INDEX) && !form->declaration &&
                       random_percent(builder->random, 2 * builder->style.loose_percent);
        values[i] = is_anchor && (operand->role == ROLE_VALUE || !builder->generator->runnable)
                        ? g_strdup(builder_obtain_register(builder, operand->type))
                        : builder_obtain(builder, operand->type, is_wild ? ROLE_VALUE : operand->role,
                                         operand->limit);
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
    const GPtrArray *forms =
        random_percent(builder->random, builder->is_strict ? 60
                                                           : builder->style.intrinsic_percent /
                                                                 (builder->generator->is_plain ? 4 : 1))
            ? catalogue_intrinsic_forms(catalogue, type)
            : NULL;
    forms = forms ? forms : catalogue_instruction_forms(catalogue, type);
    for (int tries = 0; forms->len && tries < 200; tries++) {
        const Form *form = random_element(builder->random, forms);
        unsigned weight = form->is_strict ? MAX_WEIGHT : form->weight;
        bool is_kept = (g_str_hash(form->operation) ^ builder->style.salt) * 2654435761U >> 29 <
                       builder->style.kept_eighths;
        if (random_below(builder->random, MAX_WEIGHT) < weight && (is_kept || tries > 150) &&
            builder_suits_form(builder, form)) {
            return form;
        }
    }
    return NULL;
}

const Form *builder_choose_aimed(const Builder *builder, const Type *type)
{
    const Form *form = NULL;
    for (int tries = 0; builder->generator->aimed && tries < AIMED_DRAWS; tries++) {
        const Form *drawn = random_element(builder->random, builder->generator->aimed);
        form = builder_suits_form(builder, drawn) ? drawn : form;
        if (form &&
            (!type || form->result == type || (form->operands->len && FORM_OPERAND(form, 0)->type == type))) {
            break;
        }
    }
    return form;
}

const Form *builder_choose_form(Builder *builder, const Type *type)
{
    const Generator *generator = builder->generator;
    if (generator->aimed && random_percent(builder->random, AIMED_PERCENT)) {
        return builder_choose_aimed(builder, type);
    }
    if (builder->style.repertoire_count) {
        return builder_choose_from_repertoire(builder, type);
    }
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
        if (builder->generator->runnable) {
            builder_store_output(builder, &value);
            continue;
        }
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
