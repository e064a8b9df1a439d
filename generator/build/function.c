#include "generator/generator.h"

#include "base/text.h"
#include "generator/build/builder.h"
#include "generator/mutate/related.h"
#include "generator/random.h"
#include "ir/edit.h"

enum {
    SNIPPETS_PER_PALETTE = 32,
    ATTRIBUTE_PERCENT = 25,
};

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
    function->suffix = builder_choose_attributes(generator, ATTRIBUTE_PERCENT);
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

static void write_snippet(Builder *builder)
{
    bool is_nest = random_percent(builder->random, 25);
    for (unsigned size = 1 + is_nest + random_below(builder->random, 4); size > 0; size--) {
        const Form *similar =
            is_nest && builder->index
                ? related_choose_similar(builder, BLOCK_INSTRUCTION(builder->block, builder->index - 1))
                : NULL;
        if (!similar || !builder_emit_form(builder, similar)) {
            builder_write_operation(builder);
        }
    }
}

void generator_snippets(const Generator *generator, unsigned count, GPtrArray *programs)
{
    GRand *random = generator->random;
    bool is_kernel =
        catalogue_dialect(generator->catalogue)->backend->kernel_convention && random_percent(random, 30);
    const char *suffix = builder_choose_attributes(generator, ATTRIBUTE_PERCENT);
    const Type *palette[BUILDER_PALETTE] = {0};
    for (unsigned made = 0, tries = 0; made < count && tries < 10 * count; tries++) {
        g_auto(Builder) builder = {0};
        builder_begin_snippet(&builder, generator, is_kernel, suffix);
        for (int i = 0; i < BUILDER_PALETTE; i++) {
            builder.palette[i] = palette[i] = tries % SNIPPETS_PER_PALETTE ? palette[i] : builder.palette[i];
        }
        write_snippet(&builder);
        Program *snippet = builder_end_snippet(&builder);
        if (snippet) {
            g_ptr_array_add(programs, snippet);
            made++;
        }
    }
}
