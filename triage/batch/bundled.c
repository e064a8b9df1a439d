#include "triage/batch/bundled.h"

#include "triage/oracle/oracle.h"
#include "values/subject.h"

#include "base/text.h"
#include "generator/mutate/bundle.h"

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
    const BundledPlan *plan;
    const GPtrArray *programs;
    bool *has_failed;  /* for each program */
    GPtrArray *groups; /* that were compiled as bundles */
    GArray *to_bundle; /* what has passed the screen */
    GArray *alone;     /* what will be compiled as it is, at the end */
    /* Of the stage that is running: */
    BatchPlan batch;
    const GArray *inputs; /* programs, or for bundles, positions in the groups */
    GArray *left;         /* the members of the bundles that failed */
} Bundling;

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
static bool is_final(const Bundling *bundling, const Outcome *failure)
{
    return !bundling->batch.is_screening || (failure && !kind_is_crash(failure->kind));
}

static void deliver(const Bundling *bundling, const BatchResult *result)
{
    const BundledPlan *plan = bundling->plan;
    if (is_final(bundling, result->failure)) {
        bundling->has_failed[result->index] = result->failure != NULL;
        plan->batch.callback(result, plan->batch.context);
        return;
    }
    NextStep next_step = result->failure ? NEXT_ALONE
                         : plan->choose_next_step
                             ? plan->choose_next_step(result->index, result->hits, plan->batch.context)
                             : NEXT_BUNDLED;
    if (next_step != NEXT_NONE) {
        g_array_append_val(next_step == NEXT_ALONE ? bundling->alone : bundling->to_bundle, result->index);
    }
}

static bool report_alone(const BatchResult *result, void *context)
{
    const Bundling *bundling = context;
    deliver(bundling, &(BatchResult){INDEX(bundling->inputs, result->index), result->failure, result->hits});
    return true;
}

static void compile_alone(Bundling *bundling, const GArray *indices)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    for (guint i = 0; i < indices->len; i++) {
        g_ptr_array_add(programs, bundling->programs->pdata[INDEX(indices, i)]);
    }
    bundling->inputs = indices;
    BatchPlan batch = bundling->batch;
    batch.callback = report_alone;
    batch.context = bundling;
    batch_compile(&batch, programs);
}

static void report_members(const Bundling *bundling, const Group *group, const GArray *hits)
{
    const GArray *origins = group->bundle->origins;
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < group->members->len; i++) {
        g_ptr_array_add(shares, g_array_new(FALSE, FALSE, sizeof(CoverageHit)));
    }
    for (guint i = 0; i < hits->len; i++) {
        CoverageHit hit = g_array_index(hits, CoverageHit, i);
        const Origin *origin =
            hit.line && hit.line <= origins->len ? &g_array_index(origins, Origin, hit.line - 1) : NULL;
        hit = (CoverageHit){hit.feature, origin ? 0 : BUNDLED_NO_FUNCTION, origin ? origin->index + 1 : 0};
        g_array_append_val(shares->pdata[origin ? origin->member : 0], hit);
    }
    for (guint i = 0; i < group->members->len; i++) {
        deliver(bundling, &(BatchResult){INDEX(group->members, i), NULL, shares->pdata[i]});
    }
}

static bool report_bundle(const BatchResult *result, void *context)
{
    Bundling *bundling = context;
    Group *group = bundling->groups->pdata[INDEX(bundling->inputs, result->index)];
    if (result->failure) {
        group->failure = is_final(bundling, result->failure) ? outcome_copy(result->failure) : NULL;
        g_array_append_vals(bundling->left, group->members->data, group->members->len);
    } else {
        report_members(bundling, group, result->hits);
    }
    return true;
}

static int compare_kinds(const void *a, const void *b, void *context)
{
    const GPtrArray *programs = context;
    return bundle_compare(programs->pdata[*(const guint *)a], programs->pdata[*(const guint *)b]);
}

static void form_groups(Bundling *bundling, GArray *indices)
{
    g_array_sort_with_data(indices, compare_kinds, (void *)bundling->programs);
    Group *open = NULL;
    for (guint i = 0; i < indices->len; i++) {
        const Program *program = bundling->programs->pdata[INDEX(indices, i)];
        if (!open || !bundle_add(open->bundle, program)) {
            open = g_memdup2(&(Group){bundle_new(target_backend(&bundling->batch.request.target),
                                                 bundling->plan->choose_next_step != NULL),
                                      new_indices()},
                             sizeof(Group));
            g_ptr_array_add(bundling->groups, open);
            bundle_add(open->bundle, program);
        }
        g_array_append_val(open->members, INDEX(indices, i));
    }
}

/* Leaves in `indices` the members of the bundles that failed. */
static void compile_bundled(Bundling *bundling, GArray *indices)
{
    g_autoptr(GArray) inputs = new_indices();
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    guint first = bundling->groups->len;
    form_groups(bundling, indices);
    for (guint i = first; i < bundling->groups->len; i++) {
        g_array_append_val(inputs, i);
        g_ptr_array_add(programs, ((Group *)bundling->groups->pdata[i])->bundle->program);
    }
    bundling->inputs = inputs;
    bundling->left = g_array_set_size(indices, 0);
    const BatchPlan *stage = &bundling->batch;
    batch_compile(&(BatchPlan){stage->request, BUNDLES_PER_MODULE, report_bundle, bundling,
                               stage->is_screening, stage->max_hangs},
                  programs);
}

/*
 * Takes programs through instruction selection only. Nearly all failures come by then, and nearly all of a
 * costly function's time comes later.
 */
static void screen(Bundling *bundling, GArray *indices)
{
    const BundledPlan *plan = bundling->plan;
    Request *request = &bundling->batch.request;
    request->target.flags = text_intern("-stop-before=finalize-isel");
    request->flags = plan->choose_next_step ? request->flags : 0;
    request->oracles = 0;
    bundling->batch.is_screening = true;
    if (plan->choose_next_step && plan->failure_rate * TYPICAL_SCOUTED_MEMBERS < 1) {
        compile_bundled(bundling, indices);
    }
    compile_alone(bundling, indices);
    bundling->batch = plan->batch;
}

/* The later bundles go first, since they are what was left of the earlier ones. */
static void report_combinations(Bundling *bundling)
{
    for (guint g = bundling->groups->len; bundling->plan->on_combination && g-- > 0;) {
        const Group *group = bundling->groups->pdata[g];
        bool is_unexplained = group->failure && kind_is_failure(group->failure->kind);
        for (guint i = 0; group->failure && i < group->members->len; i++) {
            is_unexplained = is_unexplained && !bundling->has_failed[INDEX(group->members, i)];
            bundling->has_failed[INDEX(group->members, i)] = true;
        }
        if (is_unexplained) {
            bundling->plan->on_combination(group->bundle->program, group->failure,
                                           bundling->plan->batch.context);
        }
    }
}

void bundled_compile(const BundledPlan *plan, const GPtrArray *programs)
{
    const Target *target = &plan->batch.request.target;
    /* A bundle's coverage needs owners. */
    bool has_owners = !(plan->batch.request.flags & COMPILE_COVERAGE) ||
                      compiler_locates_coverage(plan->batch.request.compiler, target);
    /* One member's undefined behaviour would leave the others' values unchecked. */
    bool bundles = has_owners && !(plan->batch.request.oracles & oracle_bit(ORACLE_VALUES));
    bool screens = bundles && target_backend(target)->has_costly_functions && !target->flags;
    bool is_safe =
        bundles && plan->failure_rate * TYPICAL_MEMBERS < 1 && !(screens && plan->choose_next_step);

    g_autofree bool *has_failed = g_new0(bool, programs->len);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GArray) pending = new_indices();
    g_autoptr(GArray) to_bundle = new_indices();
    g_autoptr(GArray) alone = new_indices();
    Bundling bundling = {plan, programs, has_failed, groups, to_bundle, alone, plan->batch};
    for (guint i = 0; i < programs->len; i++) {
        const Program *program = programs->pdata[i];
        bool is_bundled = bundle_admits(program) && (plan->choose_next_step || bundle_is_worthwhile(program));
        g_array_append_val(is_bundled ? pending : alone, i);
    }
    if (is_safe) {
        compile_bundled(&bundling, pending);
    }
    if (screens) {
        screen(&bundling, pending);
        /* Few hangs are left by now, and a bundle of long expansions must not be taken for one. */
        bundling.batch.request.limits.timeout_ms *= SCREENED_PATIENCE;
        compile_bundled(&bundling, to_bundle);
        bundling.batch = plan->batch;
    }
    const GArray *left = screens ? to_bundle : pending;
    compile_alone(&bundling, g_array_append_vals(alone, left->data, left->len));
    report_combinations(&bundling);
}
