/*
 * Makes a function one that can be run: its parameters become loads from %in, and its results stores to %out.
 * %out starts with scratch memory, where the function's own accesses go.
 */
#include "generator/build/builder.h"

#include "base/text.h"
#include "generator/random.h"

enum {
    MAX_BYTES = 1920, /* behind each pointer */
};

bool runnable_admits(const Runnable *runnable, const Form *form)
{
    bool admits = runnable->knows_operation(form->operation) && !g_str_equal(form->operation, "alloca") &&
                  form->result->scalar->kind != TYPE_POINTER &&
                  (form->result->kind == TYPE_VOID || runnable->knows_type(form->result));
    for (guint i = 0; admits && i < form->operands->len; i++) {
        const FormOperand *operand = FORM_OPERAND(form, i);
        admits = operand->type->scalar->kind == TYPE_POINTER
                     ? operand->type == type_pointer(runnable->address_space) &&
                           !text_has_word("icmp ptrtoint", form->operation)
                     : operand->choices || runnable->knows_type(operand->type);
    }
    return admits;
}

static const char *pointer_text(const Builder *builder)
{
    return type_pointer(builder->generator->runnable->address_space)->text;
}

/* The bits that pad an odd width in memory have no value, so it is widened there. */
static const Type *stored_type(const Type *type)
{
    unsigned bits = type->scalar->bits;
    return bits % 8 ? type_like(type, type_integer(MAX(8, 1U << g_bit_storage(bits - 1)))) : type;
}

/* Moves *size past a slot for the type, and returns the slot's offset. */
static unsigned take_slot(unsigned *size, const Type *type, unsigned *alignment)
{
    unsigned bytes = type_bits(type) / 8;
    *alignment = MIN(1U << g_bit_storage(bytes - 1), 128);
    unsigned offset = (*size + *alignment - 1) / *alignment * *alignment;
    *size = offset + bytes;
    return offset;
}

void builder_begin_runnable(Builder *builder)
{
    builder->output_size = BUILDER_SCRATCH_BYTES;
}

static const char *output_address(Builder *builder, unsigned offset)
{
    const char *name = builder_new_name(builder, 'v');
    builder_put(builder, name, "getelementptr i8, %s %%out, i32 %u", pointer_text(builder), offset);
    g_array_set_size(builder->values, builder->values->len - 1);
    return name;
}

const char *builder_scratch_address(Builder *builder, unsigned offset)
{
    return builder->output_size ? output_address(builder, offset) : NULL;
}

void builder_store_output(Builder *builder, const Value *value)
{
    if (value->is_used || !builder->output_size) {
        return;
    }
    for (unsigned i = 0; type_is_aggregate(value->type) && i < value->type->count; i++) {
        Value member = {builder_new_name(builder, 'v'), type_member(value->type, i)};
        builder_put(builder, member.name, "extractvalue %s %s, %u", value->type->text, value->name, i);
        builder_store_output(builder, &member);
    }
    if (!type_bits(value->type)) {
        return;
    }
    const Type *stored = stored_type(value->type);
    unsigned alignment = 0;
    unsigned size = builder->output_size;
    unsigned offset = take_slot(&size, stored, &alignment);
    if (size > MAX_BYTES) {
        return;
    }
    builder->output_size = size;
    const char *name = stored == value->type ? value->name : builder_new_name(builder, 'v');
    if (stored != value->type) {
        builder_put(builder, name, "%s %s %s to %s", random_percent(builder->random, 70) ? "zext" : "sext",
                    value->type->text, value->name, stored->text);
    }
    const char *address = output_address(builder, offset);
    builder_put(builder, NULL, "store %s %s, %s %s, align %u", stored->text, name, pointer_text(builder),
                address, random_percent(builder->random, 90) ? alignment : 1);
}

/* Writes at the cursor what defines `name`. */
static void load_input(Builder *builder, const char *name, const Type *type, unsigned *size)
{
    if (!type_bits(type)) {
        builder_put(builder, name, "freeze %s zeroinitializer", type->text);
        return;
    }
    const Type *stored = stored_type(type);
    unsigned alignment = 0;
    unsigned offset = take_slot(size, stored, &alignment);
    const char *address = builder_new_name(builder, 'v');
    const char *loaded = stored == type ? name : builder_new_name(builder, 'v');
    builder_put(builder, address, "getelementptr i8, %s %%in, i32 %u", pointer_text(builder),
                *size > MAX_BYTES ? 0 : offset);
    builder_put(builder, loaded, "load %s, %s %s, align %u", stored->text, pointer_text(builder), address,
                random_percent(builder->random, 90) ? alignment : 1);
    if (stored != type) {
        builder_put(builder, name, "trunc %s %s to %s", stored->text, loaded, type->text);
    }
}

void builder_end_runnable(Builder *builder)
{
    Function *function = builder->function;
    builder->block = FUNCTION_BLOCK(function, 0);
    builder->index = 0;
    unsigned size = 0;
    for (guint i = 0; i < function->parameters->len; i++) {
        load_input(builder, FUNCTION_PARAMETER(function, i)->name, FUNCTION_PARAMETER(function, i)->type,
                   &size);
    }
    const Type *pointer = type_pointer(builder->generator->runnable->address_space);
    g_array_set_size(function->parameters, 0);
    function_add_parameter(function, pointer, "", "%in");
    function_add_parameter(function, pointer, "", "%out");
}
