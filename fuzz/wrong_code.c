#include "fuzz/wrong_code.h"

#include "fuzz/untried.h"
#include "generator/generator.h"
#include "generator/random.h"
#include "triage/oracle/values.h"
#include "values/compare.h"
#include "values/execute/executor.h"

enum {
    BATCH = 192,
    FIRST_BATCH = 48, /* later ones grow by as much */
    INPUTS = 32,
    OPERATION_INPUTS = 96, /* an operation alone is cheap to run, and is tried only once */
    LONGEST = 10,          /* function, in operations */
    PLAIN_PERCENT = 30,
    DENSE_PERCENT = 50,
    TRIES = 3, /* for each program, since an aim refuses some */
};

/* For one variant. */
typedef struct {
    Untried *operations;
    guint steps;
} Progress;

struct WrongCodeSearch {
    const Instance *instance;
    FailureCallback on_failure;
    void *context;
    GHashTable *progress; /* by Variant */
};

static void free_progress(gpointer data)
{
    untried_free(((Progress *)data)->operations);
    g_free(data);
}

WrongCodeSearch *wrong_code_new(const Instance *instance, FailureCallback on_failure, void *context)
{
    WrongCodeSearch search = {instance, on_failure, context,
                              g_hash_table_new_full(NULL, NULL, NULL, free_progress)};
    return g_memdup2(&search, sizeof search);
}

void wrong_code_free(WrongCodeSearch *search)
{
    g_hash_table_unref(search->progress);
    g_free(search);
}

static Progress *find_progress(WrongCodeSearch *search, const RunConfig *config, const Runnable *runnable)
{
    gpointer variant = STATE_VARIANT(config->state, config->variant);
    if (!g_hash_table_contains(search->progress, variant)) {
        Progress progress = {untried_new_generic(search->instance, config->state, runnable)};
        g_hash_table_insert(search->progress, variant, g_memdup2(&progress, sizeof progress));
    }
    return g_hash_table_lookup(search->progress, variant);
}

static void write_operations(Untried *untried, const Generator *generator, guint count, GPtrArray *programs)
{
    const Backend *backend = catalogue_dialect(generator->catalogue)->backend;
    while (!untried_are_done(untried) && programs->len < count) {
        g_autoptr(Program) program =
            form_program(untried_take(untried, generator->random), backend, generator->random);
        if (steering_allows(generator->steering, FIRST_INSTRUCTION(program), generator->random)) {
            g_ptr_array_add(programs, g_steal_pointer(&program));
        }
    }
}

static void write_functions(Generator generator, guint count, GPtrArray *programs)
{
    for (guint tries = 0; programs->len < count && tries < TRIES * count; tries++) {
        generator.is_plain = random_percent(generator.random, PLAIN_PERCENT);
        g_autoptr(Program) program =
            random_percent(generator.random, DENSE_PERCENT)
                ? generator_dense_program(generator)
                : generator_program(&generator, 1 + random_below(generator.random, LONGEST));
        if (aim_chooses_program(generator.aim, program)) {
            g_ptr_array_add(programs, g_steal_pointer(&program));
        }
    }
}

guint wrong_code_step(WrongCodeSearch *search, const RunConfig *config, guint limit)
{
    Request request = state_request(config, 0);
    const Executor *executor = compare_find_obstacle(&request) ? NULL : executor_find(&request, NULL);
    if (!executor) {
        return 0;
    }
    Runnable runnable = {executor->convention, executor->address_space, compare_knows_operation,
                         compare_knows_type};
    Generator generator = state_generator(config, search->instance->random);
    generator.is_guided = true;
    generator.runnable = &runnable;
    Progress *progress = find_progress(search, config, &runnable);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    bool tries_operations = progress->steps++ % 2 == 0 && !untried_are_done(progress->operations);
    guint count = MIN(limit, MIN(progress->steps * FIRST_BATCH, BATCH));
    if (tries_operations) {
        write_operations(progress->operations, &generator, count, programs);
    }
    write_functions(generator, count, programs);

    if (!programs->len) {
        return 0;
    }
    g_autoptr(GPtrArray) outcomes =
        values_examine_each(&request, programs, tries_operations ? OPERATION_INPUTS : INPUTS);
    for (guint i = 0; i < programs->len; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        if (outcome->kind == KIND_OK) {
            steering_note_success(state_steering(config), programs->pdata[i], false);
        } else if (kind_is_failure(outcome->kind)) {
            search->on_failure(config, programs->pdata[i], outcome, search->context);
        }
    }
    return programs->len;
}
