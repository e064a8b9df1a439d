#include "triage/bulk.h"

#include "codegen/text.h"
#include "generator/bundle.h"

enum {
    TYPICAL_MEMBERS = 40,
    TYPICAL_SCOUTED_MEMBERS = 8,
    BUNDLES_PER_MODULE = 8,
    SCREENED_PATIENCE = 3,
};

typedef struct {
    Bundle *bundle;
    GArray *members; /* positions in the programs */
    Outcome *failure;
} Group;

/* Lists of programs are arrays of their positions. */
typedef struct {
    const BulkPlan *plan;
    const GPtrArray *programs;
    bool *has_failed;  /* for each program */
    GPtrArray *groups; /* that were compiled as bundles */
    GArray *to_bundle; /* what has passed the screen */
    GArray *alone;     /* what will be compiled as it is, at the end */
    /* Of the stage that is running: */
    BatchPlan batch;
    const GArray *inputs; /* programs, or for bundles, positions in the groups */
    GArray *left;         /* the members of the bundles that failed */
} Bulk;

#define INDEX(array, i) g_array_index(array, guint, i)

static GArray *new_indices(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint));
}

static void free_group(gpointer data)
{
    Group *group = data;
    bundle_free(group->bundle);
    g_array_unref(group->members);
    outcome_free(group->failure);
    g_free(group);
}

/* A crash on the screen may be the work of the printer that ends the shortened pipeline. */
static bool is_final(const Bulk *bulk, const Outcome *failure)
{
    return !bulk->batch.is_screening || (failure && failure->kind < KIND_ASSERTION);
}

static void deliver(const Bulk *bulk, const BatchResult *result)
{
    const BulkPlan *plan = bulk->plan;
    if (is_final(bulk, result->failure)) {
        bulk->has_failed[result->index] = result->failure != NULL;
        plan->batch.callback(result, plan->batch.context);
        return;
    }
    Sequel sequel = result->failure ? SEQUEL_ALONE
                    : plan->choose_sequel
                        ? plan->choose_sequel(result->index, result->hits, plan->batch.context)
                        : SEQUEL_BUNDLED;
    if (sequel != SEQUEL_NONE) {
        g_array_append_val(sequel == SEQUEL_ALONE ? bulk->alone : bulk->to_bundle, result->index);
    }
}

static bool report_alone(const BatchResult *result, void *context)
{
    const Bulk *bulk = context;
    deliver(bulk, &(BatchResult){INDEX(bulk->inputs, result->index), result->failure, result->hits});
    return true;
}

static void compile_alone(Bulk *bulk, const GArray *indices)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    for (guint i = 0; i < indices->len; i++) {
        g_ptr_array_add(programs, bulk->programs->pdata[INDEX(indices, i)]);
    }
    bulk->inputs = indices;
    BatchPlan batch = bulk->batch;
    batch.callback = report_alone;
    batch.context = bulk;
    batch_compile(&batch, programs);
}

static void report_members(const Bulk *bulk, const Group *group, const GArray *hits)
{
    const GArray *origins = group->bundle->origins;
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < group->members->len; i++) {
        g_ptr_array_add(shares, g_array_new(FALSE, FALSE, sizeof(CoverageHit)));
    }
    for (guint i = 0; i < hits->len; i++) {
        CoverageHit hit = g_array_index(hits, CoverageHit, i);
        const Origin *origin =
            hit.mark && hit.mark <= origins->len ? &g_array_index(origins, Origin, hit.mark - 1) : NULL;
        hit = (CoverageHit){hit.feature, origin ? 0 : BULK_NO_FUNCTION, origin ? origin->index + 1 : 0};
        g_array_append_val(shares->pdata[origin ? origin->member : 0], hit);
    }
    for (guint i = 0; i < group->members->len; i++) {
        deliver(bulk, &(BatchResult){INDEX(group->members, i), NULL, shares->pdata[i]});
    }
}

static bool report_bundle(const BatchResult *result, void *context)
{
    Bulk *bulk = context;
    Group *group = bulk->groups->pdata[INDEX(bulk->inputs, result->index)];
    if (result->failure) {
        group->failure = is_final(bulk, result->failure) ? outcome_copy(result->failure) : NULL;
        g_array_append_vals(bulk->left, group->members->data, group->members->len);
    } else {
        report_members(bulk, group, result->hits);
    }
    return true;
}

static int compare_kinds(const void *a, const void *b, void *context)
{
    const GPtrArray *programs = context;
    return bundle_compare(programs->pdata[*(const guint *)a], programs->pdata[*(const guint *)b]);
}

static void form_groups(Bulk *bulk, GArray *indices)
{
    g_array_sort_with_data(indices, compare_kinds, (void *)bulk->programs);
    Group *open = NULL;
    for (guint i = 0; i < indices->len; i++) {
        const Program *program = bulk->programs->pdata[INDEX(indices, i)];
        if (!open || !bundle_add(open->bundle, program)) {
            open = g_memdup2(
                &(Group){bundle_new(target_backend(bulk->batch.target), bulk->plan->choose_sequel != NULL),
                         new_indices()},
                sizeof(Group));
            g_ptr_array_add(bulk->groups, open);
            bundle_add(open->bundle, program);
        }
        g_array_append_val(open->members, INDEX(indices, i));
    }
}

/* Leaves in `indices` the members of the bundles that failed. */
static void compile_bundled(Bulk *bulk, GArray *indices)
{
    g_autoptr(GArray) inputs = new_indices();
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    guint first = bulk->groups->len;
    form_groups(bulk, indices);
    for (guint i = first; i < bulk->groups->len; i++) {
        g_array_append_val(inputs, i);
        g_ptr_array_add(programs, ((Group *)bulk->groups->pdata[i])->bundle->program);
    }
    bulk->inputs = inputs;
    bulk->left = g_array_set_size(indices, 0);
    const BatchPlan *stage = &bulk->batch;
    batch_compile(&(BatchPlan){stage->compiler, stage->target, stage->flags, BUNDLES_PER_MODULE,
                               report_bundle, bulk, stage->is_screening},
                  programs);
}

/*
 * Takes programs through instruction selection only. Nearly all failures come by then, and nearly all of a
 * costly function's time comes later.
 */
static void screen(Bulk *bulk, GArray *indices)
{
    const BulkPlan *plan = bulk->plan;
    Target shortened = *plan->batch.target;
    shortened.flags = text_intern("-stop-before=finalize-isel");
    bulk->batch.target = &shortened;
    bulk->batch.flags = plan->choose_sequel ? plan->batch.flags : 0;
    bulk->batch.is_screening = true;
    if (plan->choose_sequel && plan->failure_rate * TYPICAL_SCOUTED_MEMBERS < 1) {
        compile_bundled(bulk, indices);
    }
    compile_alone(bulk, indices);
    bulk->batch = plan->batch;
}

/* The later bundles go first, since they are what was left of the earlier ones. */
static void report_combinations(Bulk *bulk)
{
    for (guint g = bulk->groups->len; bulk->plan->on_combination && g-- > 0;) {
        const Group *group = bulk->groups->pdata[g];
        bool is_unexplained = group->failure && kind_is_failure(group->failure->kind);
        for (guint i = 0; group->failure && i < group->members->len; i++) {
            is_unexplained = is_unexplained && !bulk->has_failed[INDEX(group->members, i)];
            bulk->has_failed[INDEX(group->members, i)] = true;
        }
        if (is_unexplained) {
            bulk->plan->on_combination(group->bundle->program, group->failure, bulk->plan->batch.context);
        }
    }
}

void bulk_compile(const BulkPlan *plan, const GPtrArray *programs)
{
    const Target *target = plan->batch.target;
    /* Without the probe a bundle's coverage would have no owner. */
    bool bundles =
        !(plan->batch.flags & COMPILE_COVERAGE) || !compiler_probe_problem(plan->batch.compiler, target);
    bool screens = bundles && target_backend(target)->has_costly_functions && !target->flags;
    bool is_safe = bundles && plan->failure_rate * TYPICAL_MEMBERS < 1 && !(screens && plan->choose_sequel);

    g_autofree bool *has_failed = g_new0(bool, programs->len);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GArray) pending = new_indices();
    g_autoptr(GArray) to_bundle = new_indices();
    g_autoptr(GArray) alone = new_indices();
    Bulk bulk = {plan, programs, has_failed, groups, to_bundle, alone, plan->batch};
    for (guint i = 0; i < programs->len; i++) {
        const Program *program = programs->pdata[i];
        bool is_bundled = bundle_admits(program) && (plan->choose_sequel || bundle_is_worthwhile(program));
        g_array_append_val(is_bundled ? pending : alone, i);
    }
    if (is_safe) {
        compile_bundled(&bulk, pending);
    }
    if (screens) {
        screen(&bulk, pending);
        /* Few hangs are left by now, and a bundle of long expansions must not be taken for one. */
        Limits limits = compiler_limits(plan->batch.compiler);
        compiler_set_limits(plan->batch.compiler,
                            (Limits){limits.timeout_ms * SCREENED_PATIENCE, limits.memory_mb});
        compile_bundled(&bulk, to_bundle);
        compiler_set_limits(plan->batch.compiler, limits);
    }
    const GArray *left = screens ? to_bundle : pending;
    compile_alone(&bulk, g_array_append_vals(alone, left->data, left->len));
    report_combinations(&bulk);
}
