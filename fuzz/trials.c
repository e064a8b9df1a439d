#include "fuzz/trials.h"

#include "codegen/text.h"
#include "generator/random.h"

#include <math.h>

typedef struct {
    GArray *untried; /* of Ranked, the next one last */
    double taken;
    double gain;
} Family;

typedef struct {
    const Form *form;
    double lateness;
} Ranked;

struct Trials {
    GPtrArray *families;
    GHashTable *by_name; /* of a family, and of each of its intrinsics; interned */
    GPtrArray *usable;
    guint left;
    bool is_guided;
};

static void free_family(gpointer data)
{
    g_array_unref(((Family *)data)->untried);
    g_free(data);
}

static Family *find_family(Trials *trials, const char *intrinsic)
{
    g_autofree char *stem = text_capture(intrinsic, "^llvm\\.\\w+\\.((?:raw\\.|struct\\.)?(?:ptr\\.)?\\w+)");
    const char *name = text_intern(stem ? stem : "");
    Family *family = g_hash_table_lookup(trials->by_name, name);
    if (!family) {
        family = g_memdup2(&(Family){g_array_new(FALSE, FALSE, sizeof(Ranked))}, sizeof(Family));
        g_ptr_array_add(trials->families, family);
        g_hash_table_insert(trials->by_name, (gpointer)name, family);
    }
    g_hash_table_insert(trials->by_name, (gpointer)intrinsic, family);
    return family;
}

static int latest_first(const void *a, const void *b)
{
    double difference = ((const Ranked *)b)->lateness - ((const Ranked *)a)->lateness;
    return (difference > 0) - (difference < 0);
}

Trials *trials_new(const Shift *shift, const Arena *arena)
{
    const CampaignPlan *plan = shift->plan;
    Trials *trials = g_new0(Trials, 1);
    *trials = (Trials){g_ptr_array_new_with_free_func(free_family), g_hash_table_new(NULL, NULL),
                       g_ptr_array_new(), .is_guided = !plan->lacks_feedback};
    const GPtrArray *intrinsics = catalogue_intrinsics(arena->site->catalogue);
    for (guint i = 0; !plan->lacks_target_intrinsics && i < intrinsics->len; i++) {
        const Intrinsic *intrinsic = intrinsics->pdata[i];
        bool is_ours = intrinsic->is_target && i % plan->jobs == lane_index(shift->lane);
        Family *family = is_ours ? find_family(trials, intrinsic->name) : NULL;
        /* Each intrinsic's first form comes before any one's second. */
        for (guint f = 0; family && f < intrinsic->forms->len; f++, trials->left++) {
            Ranked entry = {intrinsic->forms->pdata[f], f + g_rand_double(shift->random)};
            g_array_append_val(family->untried, entry);
        }
    }
    for (guint i = 0; i < trials->families->len; i++) {
        g_array_sort(((Family *)trials->families->pdata[i])->untried, latest_first);
    }
    return trials;
}

void trials_free(Trials *trials)
{
    g_ptr_array_unref(trials->families);
    g_hash_table_unref(trials->by_name);
    g_ptr_array_unref(trials->usable);
    g_free(trials);
}

bool trials_are_done(const Trials *trials)
{
    return !trials->left;
}

static const Ranked *next_of(const Family *family)
{
    return &g_array_index(family->untried, Ranked, family->untried->len - 1);
}

const Form *trials_take(Trials *trials, GRand *random)
{
    Family *chosen = NULL;
    double total = 0;
    for (guint i = 0; i < trials->families->len; i++) {
        Family *family = trials->families->pdata[i];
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
    trials->left--;
    return form;
}

void trials_note_success(Trials *trials, const Form *form, unsigned gained)
{
    ((Family *)g_hash_table_lookup(trials->by_name, form->operation))->gain += trials->is_guided ? gained : 0;
    g_ptr_array_add(trials->usable, (gpointer)form);
}

const GPtrArray *trials_usable(const Trials *trials)
{
    return trials->usable;
}
