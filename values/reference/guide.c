/*
 * A reducer turns instructions into parameters of the same name, renames everything, shortens vectors, and
 * lifts out single instructions, whose operands stand together in the trace. Each has its way of matching
 * here.
 */
#include "values/reference/guide.h"

#include "base/text.h"

enum {
    MAX_ROTATIONS = 64,
    RANDOM_ATTEMPTS = 32,
};

typedef enum {
    MATCH_NONE,
    MATCH_NAME,
    MATCH_ORDER,
    MATCH_STRETCH, /* of the trace */
    MATCH_RANDOM,
} Match;

typedef struct {
    Match match;
    unsigned rotation; /* the lane that comes first */
    unsigned start;    /* in the values */
} Plan;

struct Guide {
    GPtrArray *values; /* of Datum, named by their places: the inputs, and then the trace */
    guint input_count;
    GArray *plans;
    Plan plan;
    GHashTable *taken; /* in this attempt */
};

json_t *guide_list(const GPtrArray *data)
{
    json_t *list = json_array();
    for (guint i = 0; i < data->len; i++) {
        const Datum *datum = data->pdata[i];
        g_autofree char *place = datum_place(datum);
        g_autofree char *value = lanes_text(datum->type, datum->lanes);
        json_array_append_new(list, json_pack("{s:o, s:s, s:s}", "name", json_text(place), "type",
                                              datum->type->text, "value", value));
    }
    return list;
}

static void read_list(GPtrArray *values, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *name = json_get_text(item, "name");
        const char *type_text = json_get_text(item, "type");
        const char *value = json_get_text(item, "value");
        const Type *type = type_text ? type_of(type_text) : NULL;
        if (!name || !value || !type || !lanes_can_hold(type) || !lanes_count(type)) {
            continue;
        }
        Datum *datum = datum_new(text_intern(name), type, NULL);
        g_auto(GStrv) words = g_strsplit(value, " ", -1);
        for (unsigned lane = 0; lane < datum->count && words[lane]; lane++) {
            datum->lanes[lane] = lane_parse(words[lane], lanes_type(type, lane));
        }
        g_ptr_array_add(values, datum);
    }
}

static void add_plan(Guide *guide, Plan plan)
{
    g_array_append_val(guide->plans, plan);
}

Guide *guide_new(const json_t *witness)
{
    Guide *guide = g_new0(Guide, 1);
    guide->values = g_ptr_array_new_with_free_func(g_free);
    guide->plans = g_array_new(FALSE, FALSE, sizeof(Plan));
    guide->taken = g_hash_table_new(NULL, NULL);
    read_list(guide->values, json_object_get(witness, "inputs"));
    guide->input_count = guide->values->len;
    read_list(guide->values, json_object_get(witness, "trace"));
    unsigned rotations = 0;
    for (guint i = 0; i < guide->values->len; i++) {
        rotations = MAX(rotations, ((const Datum *)guide->values->pdata[i])->count);
    }
    for (unsigned rotation = 0; rotation < MIN(rotations, MAX_ROTATIONS); rotation++) {
        add_plan(guide, (Plan){MATCH_NAME, rotation});
        add_plan(guide, (Plan){MATCH_ORDER, rotation});
    }
    for (guint start = guide->input_count; start < guide->values->len; start++) {
        add_plan(guide, (Plan){MATCH_STRETCH, 0, start});
    }
    for (unsigned i = 0; guide->values->len && i < RANDOM_ATTEMPTS; i++) {
        add_plan(guide, (Plan){MATCH_RANDOM, i});
    }
    return guide;
}

void guide_free(Guide *guide)
{
    g_ptr_array_unref(guide->values);
    g_array_unref(guide->plans);
    g_hash_table_unref(guide->taken);
    g_free(guide);
}

unsigned guide_attempt_count(const Guide *guide)
{
    return guide->plans->len;
}

void guide_start(Guide *guide, unsigned attempt)
{
    guide->plan =
        attempt < guide->plans->len ? g_array_index(guide->plans, Plan, attempt) : (Plan){MATCH_NONE};
    g_hash_table_remove_all(guide->taken);
}

/* The first value of the input's kind, from `start` on and round again, that has the name or else is free. */
static const Datum *find(const Guide *guide, const Datum *input, guint start, const char *name)
{
    for (guint i = 0; i < guide->values->len; i++) {
        const Datum *value = guide->values->pdata[(start + i) % guide->values->len];
        bool is_free = guide->plan.match == MATCH_RANDOM ||
                       (*value->name && !g_hash_table_contains(guide->taken, value));
        if (value->type->scalar == input->type->scalar && (name ? g_str_equal(value->name, name) : is_free)) {
            return value;
        }
    }
    return NULL;
}

void guide_fill(Guide *guide, Datum *input, guint64 random)
{
    const Plan *plan = &guide->plan;
    if (plan->match == MATCH_NONE) {
        return;
    }
    g_autofree char *place = plan->match == MATCH_NAME ? datum_place(input) : NULL;
    const Datum *value = place ? find(guide, input, 0, place) : NULL;
    value = value ? value
                  : find(guide, input,
                         plan->match == MATCH_RANDOM ? random % guide->values->len : plan->start, NULL);
    if (!value) {
        return;
    }
    g_hash_table_add(guide->taken, (gpointer)value);
    unsigned rotation = type_is_aggregate(input->type) ? 0 : plan->rotation;
    for (unsigned i = 0; i < input->count; i++) {
        input->lanes[i] = value->lanes[(i + rotation) % value->count];
    }
}
