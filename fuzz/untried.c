#include "fuzz/untried.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    GArray *untried; /* of Ranked, the next one last */
    double taken;
    double gain;
} Prefix;

typedef struct {
    const Form *form;
    double lateness;
} Ranked;

struct Untried {
    GPtrArray *families;
    GHashTable *by_name; /* of a family, and of each of its intrinsics; interned */
    GPtrArray *usable;
    guint left;
    bool is_guided;
};

static void free_family(gpointer data)
{
    g_array_unref(((Prefix *)data)->untried);
    g_free(data);
}

static Prefix *find_family(Untried *untried, const char *intrinsic)
{
    g_autofree char *stem = text_capture(intrinsic, "^llvm\\.\\w+\\.((?:raw\\.|struct\\.)?(?:ptr\\.)?\\w+)");
    const char *name = text_intern(stem ? stem : "");
    Prefix *family = g_hash_table_lookup(untried->by_name, name);
    if (!family) {
        family = g_memdup2(&(Prefix){g_array_new(FALSE, FALSE, sizeof(Ranked))}, sizeof(Prefix));
        g_ptr_array_add(untried->families, family);
        g_hash_table_insert(untried->by_name, (gpointer)name, family);
    }
    g_hash_table_insert(untried->by_name, (gpointer)intrinsic, family);
    return family;
}

static int latest_first(const void *a, const void *b)
{
    double difference = ((const Ranked *)b)->lateness - ((const Ranked *)a)->lateness;
    return (difference > 0) - (difference < 0);
}

static Untried *new_empty(bool is_guided)
{
    Untried untried = {g_ptr_array_new_with_free_func(free_family), g_hash_table_new(NULL, NULL),
                       g_ptr_array_new(), .is_guided = is_guided};
    return g_memdup2(&untried, sizeof untried);
}

/* Returns how often the two have been counted before. */
static guint count_pair(GHashTable *counts, const char *operation, guint other)
{
    gpointer key = GUINT_TO_POINTER(g_str_hash(operation) * 31 + other);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count + 1));
    return count;
}

/*
 * A legalizer acts on the lane's type and on the number of lanes, mostly on one at a time. So an operation
 * meets each of those once before it meets them in pairs.
 */
static void spread_types(GArray *order)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (guint i = order->len; i-- > 0;) {
        Ranked *entry = &g_array_index(order, Ranked, i);
        const Form *form = entry->form;
        const Type *type = form->operands->len && FORM_OPERAND(form, 0)->type->kind != TYPE_POINTER
                               ? FORM_OPERAND(form, 0)->type
                               : form->result;
        guint lanes = count_pair(counts, form->operation, type->scalar->hash);
        guint lengths = count_pair(counts, form->operation, type->count);
        entry->lateness = MIN(lanes, lengths) + 1 - 1 / (1 + entry->lateness);
    }
    g_array_sort(order, latest_first);
}

Untried *untried_new_generic(const Instance *instance, const TargetState *state, const Runnable *runnable)
{
    Untried *untried = new_empty(false);
    GArray *order = find_family(untried, "")->untried;
    const FuzzTarget *fuzz_target = state->fuzz_target;
    g_autoptr(GPtrArray) forms = fuzz_target->aimed ? g_ptr_array_ref(fuzz_target->aimed)
                                                    : catalogue_generic_forms(fuzz_target->catalogue);
    /* Cheap forms tend to come first among an operation's, since they are what most programs have. */
    for (guint i = lane_index(instance->lane); i < forms->len; i += instance->plan->jobs) {
        const Form *form = forms->pdata[i];
        Ranked entry = {form, g_rand_double(instance->random) * sqrt(form->cost) * (form->is_odd ? 4 : 1)};
        bool is_chosen = !fuzz_target->aim || (aim_chooses_form(fuzz_target->aim, form) &&
                                               !target_owns_intrinsic(&fuzz_target->target, form->operation));
        if (is_chosen && (!runnable || runnable_admits(runnable, form))) {
            g_array_append_val(order, entry);
        }
    }
    g_array_sort(order, latest_first);
    spread_types(order);
    g_autoptr(GHashTable) rounds = g_hash_table_new(NULL, NULL);
    for (guint i = order->len; i-- > 0;) {
        Ranked *entry = &g_array_index(order, Ranked, i);
        guint round = count_pair(rounds, entry->form->operation, 0);
        double pace = entry->form->declaration              ? MIN(entry->form->weight, 8)
                      : strchr(entry->form->operation, ' ') ? 2
                      : runnable                            ? 24
                                                            : 10;
        entry->lateness = round ? 1 + round / pace : g_rand_double(instance->random) / pace;
    }
    g_array_sort(order, latest_first);
    untried->left = order->len;
    return untried;
}

Untried *untried_new_intrinsics(const Instance *instance, const TargetState *state)
{
    const CampaignPlan *plan = instance->plan;
    Untried *untried = new_empty(!plan->lacks_feedback);
    const GPtrArray *intrinsics = catalogue_intrinsics(state->fuzz_target->catalogue);
    for (guint i = 0; !plan->lacks_target_intrinsics && i < intrinsics->len; i++) {
        const Intrinsic *intrinsic = intrinsics->pdata[i];
        bool is_ours = intrinsic->is_target && i % plan->jobs == lane_index(instance->lane);
        Prefix *family = is_ours ? find_family(untried, intrinsic->name) : NULL;
        /* Each intrinsic's first form comes before any one's second. */
        for (guint f = 0; family && f < intrinsic->forms->len; f++) {
            Ranked entry = {intrinsic->forms->pdata[f], f + g_rand_double(instance->random)};
            if (aim_chooses_form(state->fuzz_target->aim, entry.form)) {
                g_array_append_val(family->untried, entry);
                untried->left++;
            }
        }
    }
    for (guint i = 0; i < untried->families->len; i++) {
        g_array_sort(((Prefix *)untried->families->pdata[i])->untried, latest_first);
    }
    return untried;
}

void untried_free(Untried *untried)
{
    g_ptr_array_unref(untried->families);
    g_hash_table_unref(untried->by_name);
    g_ptr_array_unref(untried->usable);
    g_free(untried);
}

bool untried_are_done(const Untried *untried)
{
    return !untried->left;
}

static const Ranked *next_of(const Prefix *family)
{
    return &g_array_index(family->untried, Ranked, family->untried->len - 1);
}

const Form *untried_take(Untried *untried, GRand *random)
{
    Prefix *chosen = NULL;
    double total = 0;
    for (guint i = 0; i < untried->families->len; i++) {
        Prefix *family = untried->families->pdata[i];
        double yield = family->untried->len
                           ? (family->gain + 8) / (family->taken + 1) / (1 + floor(next_of(family)->lateness))
                           : 0;
        total += yield * yield;
        chosen = yield > 0 && g_rand_double(random) * total <= yield * yield ? family : chosen;
    }
    if (!chosen) {
        return NULL;
    }
    const Form *form = next_of(chosen)->form;
    g_array_set_size(chosen->untried, chosen->untried->len - 1);
    chosen->taken++;
    untried->left--;
    return form;
}

void untried_note_success(Untried *untried, const Form *form, unsigned gained)
{
    ((Prefix *)g_hash_table_lookup(untried->by_name, form->operation))->gain +=
        untried->is_guided ? gained : 0;
    g_ptr_array_add(untried->usable, (gpointer)form);
}

const GPtrArray *untried_usable(const Untried *untried)
{
    return untried->usable;
}
