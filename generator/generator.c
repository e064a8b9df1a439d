#include "generator/generator.h"

#include "codegen/text.h"
#include "generator/builder.h"
#include "generator/edit.h"
#include "generator/random.h"

static const char *choose_convention(const Backend *backend, GRand *random)
{
    bool is_kernel = backend->has_only_kernels || (backend->kernel_convention && random_percent(random, 35));
    const char *others = backend->conventions && random_percent(random, 15) ? backend->conventions : "";
    g_autofree char *name = random_item(random, is_kernel ? backend->kernel_convention : others, ' ');
    g_autofree char *prefix = g_strconcat(name, *name ? " " : "", NULL);
    return text_intern(prefix);
}

static const Value *value_to_return(Builder *builder)
{
    for (guint i = builder->values->len; !edit_is_kernel(builder->function) && i-- > 0;) {
        Value *value = BUILDER_VALUE(builder, i);
        if (!value->is_used &&
            steering_allows_parameter(builder->generator->steering, value->type, builder->random)) {
            value->is_used = true;
            return value;
        }
    }
    return NULL;
}

Program *generator_program(const Generator *generator, unsigned size)
{
    GRand *random = generator->random;
    Program *program = program_new();
    Function *function = program_add_function(program, "@f");
    function->prefix = choose_convention(catalogue_dialect(generator->catalogue)->backend, random);
    g_autofree char *attribute =
        random_item(random,
                    random_percent(random, 12) ? " strictfp, optsize, minsize optsize,"
                                                 " \"denormal-fp-math-f32\"=\"preserve-sign\""
                                               : "",
                    ',');
    function->suffix = text_intern(attribute);
    Block *entry = function_insert_block(function, 0, "%entry");
    g_ptr_array_add(entry->instructions, instruction_new(NULL, "unreachable", NULL));

    g_auto(Builder) builder = {0};
    builder_begin(&builder, generator, program, function, entry, 0);
    builder_write_code(&builder, size);
    const Value *found = random_percent(random, 70) ? value_to_return(&builder) : NULL;
    Value result = found ? *found : (Value){"", type_of("void")};
    builder_keep_alive(&builder, 0);
    g_ptr_array_remove_index(builder.block->instructions, builder.index);
    function->result = result.type;
    builder_put(&builder, NULL, "ret %s%s%s", result.type->text, found ? " " : "", result.name);
    edit_prune(program, false);
    return program;
}
