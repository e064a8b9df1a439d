#include "generator/generator.h"

#include "base/text.h"
#include "generator/build/builder.h"
#include "generator/mutate/related.h"
#include "generator/random.h"
#include "ir/edit.h"

enum {
    SNIPPETS_PER_STYLE = 8,
    ATTRIBUTE_PERCENT = 25,
    VARIADIC_PERCENT = 2,
    DEBUG_PERCENT = 3,
    DENSEST = 20,
};

static const char *choose_prefix(const Generator *generator)
{
    const Backend *backend = catalogue_dialect(generator->catalogue)->backend;
    if (generator->runnable) {
        return text_intern(generator->runnable->convention);
    }
    bool is_kernel =
        backend->has_only_kernels || (backend->kernel_convention && random_percent(generator->random, 35));
    g_autofree char *linkage =
        random_item(random_percent(generator->random, 6) ? generator->random : NULL,
                    ",weak ,linkonce_odr ,hidden ,protected ,dso_local ,weak_odr ", ',');
    g_autofree char *prefix = g_strconcat(
        linkage, is_kernel ? backend->kernel_convention : builder_choose_convention(generator, 15),
        is_kernel ? " " : "", NULL);
    return text_intern(prefix);
}

Program *generator_program(const Generator *generator, unsigned size)
{
    GRand *random = generator->random;
    Program *program = program_new();
    Function *function = program_add_function(program, "@f");
    function->prefix = choose_prefix(generator);
    function->suffix = builder_choose_attributes(generator, ATTRIBUTE_PERCENT);
    Block *entry = function_insert_block(function, 0, "%entry");
    g_ptr_array_add(entry->instructions, instruction_new(NULL, "unreachable", NULL));

    g_auto(Builder) builder = {0};
    builder_begin(&builder, generator, program, function, entry, 0);
    if (generator->runnable) {
        builder_begin_runnable(&builder);
    } else if (random_percent(random, VARIADIC_PERCENT)) {
        builder_write_variadic(&builder);
    }
    /* A long vector may be compiled lane by lane. */
    bool is_long = generator->is_dense && builder.style.palette[0]->count > 4;
    builder_write_code(&builder, is_long ? 2 + size / 2 : size);
    builder_write_return(&builder);
    if (generator->runnable) {
        builder_end_runnable(&builder);
    }
    edit_prune(program, false);
    if (!generator->runnable && random_percent(random, DEBUG_PERCENT)) {
        builder_add_debug_info(&builder);
    }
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
    Style style = {0};
    for (unsigned made = 0, tries = 0; made < count && tries < 10 * count; tries++) {
        g_auto(Builder) builder = {0};
        builder_begin_snippet(&builder, generator, is_kernel, suffix);
        builder.style = style = tries % SNIPPETS_PER_STYLE ? style : builder.style;
        write_snippet(&builder);
        Program *snippet = builder_end_snippet(&builder);
        if (snippet) {
            g_ptr_array_add(programs, snippet);
            made++;
        }
    }
}

Program *generator_dense_program(Generator generator)
{
    generator.is_dense = true;
    generator.target_forms = NULL;
    return generator_program(&generator,
                             3 + random_below(generator.random, generator.runnable ? DENSEST / 2 : DENSEST));
}

/* Small ones are more often right for a failure, and seldom meet a known one first. */
Program *generator_any_program(Generator generator)
{
    generator.is_plain = random_percent(generator.random, 20);
    unsigned longest = random_percent(generator.random, 70) ? 8 : generator.is_plain ? 50 : 24;
    return generator_program(&generator, 1 + random_below(generator.random, longest));
}
