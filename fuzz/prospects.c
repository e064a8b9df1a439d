#include "fuzz/prospects.h"

#include "codegen/coverage.h"
#include "generator/snippet.h"

#include <math.h>

enum {
    LONGEST_OPCODE = 24, /* in bytes, with its operands: a shorter gap hides nothing */
    LONGEST_GAP = 8192,
    UNKNOWN_GAP = 200, /* of an entry from an earlier campaign, or one that only opcodes speak for */
    GAP_PER_POSITION = 200,
    BYTES_PER_GAIN = 600,
    GREED = 3, /* an entry is drawn in proportion to this power of its expected gain */
    PRIOR_TRIES = 8,
    SHORTEST_MEMORY = 50, /* in tries */
    LONGEST_RECORD = 1000,
    REFRESH_DIVISOR = 8,
    MAX_PROPOSED = 200000,
};

/* What mutants have brought in. */
typedef struct {
    double gain;
    double tries;
} Record;

typedef struct {
    bool is_snippet;
    float guess; /* of a mutant's gain, from the gaps */
    Record own;
    Record *kind; /* of all entries that end in the same operation */
} Prospect;

struct Prospects {
    const Arena *arena;
    GArray *entries;      /* one Prospect for each of the queue's */
    GHashTable *kinds;    /* Record by operation */
    GHashTable *proposed; /* the set of the hashes of mutants */
    guint turn;
};

#define PROSPECT(prospects, i) (&g_array_index((prospects)->entries, Prospect, i))

Prospects *prospects_new(const Arena *arena)
{
    return g_memdup2(&(Prospects){arena, g_array_new(FALSE, FALSE, sizeof(Prospect)),
                                  g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                  g_hash_table_new(NULL, NULL)},
                     sizeof(Prospects));
}

void prospects_free(Prospects *prospects)
{
    g_array_unref(prospects->entries);
    g_hash_table_unref(prospects->kinds);
    g_hash_table_unref(prospects->proposed);
    g_free(prospects);
}

/* A pattern's neighbours are about as large as itself: a longer gap is mostly other operations'. */
static float appraise(const Arena *arena, const QueueEntry *entry)
{
    unsigned total = entry->position_count ? LONGEST_OPCODE : UNKNOWN_GAP;
    unsigned limit = MIN(LONGEST_GAP, GAP_PER_POSITION * (entry->position_count + 2));
    for (guint i = 0; i < entry->position_count; i++) {
        unsigned gap = arena_gap_after(arena, entry->positions[i], limit);
        total += gap > LONGEST_OPCODE ? gap : 0;
    }
    return (float)total / BYTES_PER_GAIN;
}

static Record *kind_of(Prospects *prospects, const Program *program)
{
    const char *operation = snippet_is(program) ? snippet_root(program)->operation : NULL;
    if (!g_hash_table_contains(prospects->kinds, operation)) {
        g_hash_table_insert(prospects->kinds, (gpointer)operation, g_new0(Record, 1));
    }
    return g_hash_table_lookup(prospects->kinds, operation);
}

/* The guess stands for a few tries, and the kind's record for a few more. */
static double expected_gain(const Prospect *prospect)
{
    double by_kind =
        (prospect->kind->gain + PRIOR_TRIES * prospect->guess) / (prospect->kind->tries + PRIOR_TRIES);
    return (prospect->own.gain + PRIOR_TRIES * sqrt(by_kind * prospect->guess)) /
           (prospect->own.tries + PRIOR_TRIES);
}

/* What was gained long ago is gone. */
static void note_try(Record *record)
{
    record->tries += record->tries < LONGEST_RECORD;
    record->gain *= 1 - 1 / MAX(record->tries, SHORTEST_MEMORY);
}

/* Gaps close slowly, so each call looks again at only some. */
static void catch_up(Prospects *prospects)
{
    const Arena *arena = prospects->arena;
    for (guint i = prospects->turn++ % REFRESH_DIVISOR; i < prospects->entries->len; i += REFRESH_DIVISOR) {
        PROSPECT(prospects, i)->guess = appraise(arena, ARENA_ENTRY(arena, i));
    }
    while (prospects->entries->len < arena->queue->len) {
        const QueueEntry *entry = ARENA_ENTRY(arena, prospects->entries->len);
        g_autoptr(Program) program = program_parse(entry->ir);
        Prospect prospect = {snippet_is(program), appraise(arena, entry),
                             .kind = kind_of(prospects, program)};
        g_array_append_val(prospects->entries, prospect);
    }
}

/* The first of an ascending array that is greater than the value, or the last. */
static guint first_above(const GArray *sums, double value)
{
    guint low = 0;
    for (guint high = sums->len - 1; low < high;) {
        guint middle = (low + high) / 2;
        bool is_above = g_array_index(sums, double, middle) > value;
        high = is_above ? middle : high;
        low = is_above ? low : middle + 1;
    }
    return low;
}

GArray *prospects_draw(Prospects *prospects, Shelf shelf, GRand *random, guint count)
{
    catch_up(prospects);
    g_autoptr(GArray) sums = g_array_sized_new(FALSE, FALSE, sizeof(double), prospects->entries->len);
    double total = 0;
    for (guint i = 0; i < prospects->entries->len; i++) {
        const Prospect *prospect = PROSPECT(prospects, i);
        if (prospect->is_snippet == shelf.are_snippets &&
            ARENA_ENTRY(prospects->arena, i)->variant == shelf.variant) {
            total += pow(expected_gain(prospect), GREED);
        }
        g_array_append_val(sums, total);
    }
    GArray *drawn = g_array_new(FALSE, FALSE, sizeof(guint));
    while (total > 0 && drawn->len < count) {
        guint entry = first_above(sums, g_rand_double(random) * total);
        note_try(&PROSPECT(prospects, entry)->own);
        note_try(PROSPECT(prospects, entry)->kind);
        g_array_append_val(drawn, entry);
    }
    return drawn;
}

void prospects_reward(Prospects *prospects, guint entry, unsigned gained)
{
    PROSPECT(prospects, entry)->own.gain += gained;
    PROSPECT(prospects, entry)->kind->gain += gained;
}

bool prospects_admit(Prospects *prospects, guint variant, const Program *mutant)
{
    if (g_hash_table_size(prospects->proposed) >= MAX_PROPOSED) {
        g_hash_table_remove_all(prospects->proposed);
    }
    g_autofree char *text = program_text(mutant);
    return g_hash_table_add(prospects->proposed, GUINT_TO_POINTER(g_str_hash(text) + variant));
}
