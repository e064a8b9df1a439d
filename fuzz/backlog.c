#include "fuzz/backlog.h"
#include "base/text.h"

typedef enum {
    RANK_FIRST,
    RANK_COMBINATION,
    RANK_TARGET_INTRINSIC,
    RANK_FURTHER,
    RANK_HANG,
    RANK_COUNT,
} Rank;

typedef struct {
    RunConfig config;
    Failure *failure;
} Waiting;

struct Backlog {
    GQueue queues[RANK_COUNT];
    GHashTable *seen;        /* the set of back end, selector and operation */
    GHashTable *symptoms;    /* the set of those of the combinations that are waiting */
    gint64 used[RANK_COUNT]; /* time, over the rank's share */
    Rank last;               /* that was given out */
};

Backlog *backlog_new(void)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->seen = text_table_new(NULL);
    backlog->symptoms = text_table_new(NULL);
    return backlog;
}

void backlog_free(Backlog *backlog)
{
    RunConfig config;
    for (Failure *failure; (failure = backlog_take(backlog, false, &config));) {
        failure_free(failure);
    }
    g_hash_table_unref(backlog->seen);
    g_hash_table_unref(backlog->symptoms);
    g_free(backlog);
}

static Rank rank_lone(Backlog *backlog, const RunConfig *config, const Failure *failure)
{
    const Target *target = &config->target;
    const char *operation = failure_lone_instruction(failure)->operation;
    bool is_first =
        g_hash_table_add(backlog->seen, g_strdup_printf("%s %d %s", target_backend(target)->name,
                                                        target_uses_global_isel(target), operation));
    return !is_first                                  ? RANK_FURTHER
           : target_owns_intrinsic(target, operation) ? RANK_TARGET_INTRINSIC
                                                      : RANK_FIRST;
}

static char *symptom_of(const Failure *failure)
{
    g_autofree char *symptom = outcome_symptom(failure->outcome);
    return g_strconcat(target_backend(&failure->request.target)->name, " ", symptom, NULL);
}

void backlog_add(Backlog *backlog, const RunConfig *config, Failure *failure)
{
    bool is_lone = failure_lone_instruction(failure) != NULL;
    if (!is_lone && !g_hash_table_add(backlog->symptoms, symptom_of(failure))) {
        failure_free(failure);
        return;
    }
    Rank rank = failure->outcome->kind == KIND_HANG ? RANK_HANG
                : is_lone                           ? rank_lone(backlog, config, failure)
                                                    : RANK_COMBINATION;
    g_queue_push_tail(&backlog->queues[rank], g_memdup2(&(Waiting){*config, failure}, sizeof(Waiting)));
}

Failure *backlog_take(Backlog *backlog, bool is_busy, RunConfig *config)
{
    Rank chosen = RANK_COUNT;
    for (Rank rank = 0; rank < (is_busy ? RANK_TARGET_INTRINSIC : RANK_COUNT); rank++) {
        if (backlog->queues[rank].length &&
            (chosen == RANK_COUNT || backlog->used[rank] < backlog->used[chosen])) {
            chosen = rank;
        }
    }
    g_autofree Waiting *waiting = chosen < RANK_COUNT ? g_queue_pop_head(&backlog->queues[chosen]) : NULL;
    if (!waiting) {
        return NULL;
    }
    /* A rank does not save up the time in which it had no turn. */
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        backlog->used[rank] = MAX(backlog->used[rank], backlog->used[chosen]);
    }
    backlog->last = chosen;
    g_autofree char *symptom = symptom_of(waiting->failure);
    if (!failure_lone_instruction(waiting->failure)) {
        g_hash_table_remove(backlog->symptoms, symptom);
    }
    *config = waiting->config;
    return waiting->failure;
}

void backlog_charge(Backlog *backlog, gint64 elapsed_us)
{
    static const int shares[RANK_COUNT] = {[RANK_FIRST] = 6,
                                           [RANK_COMBINATION] = 3,
                                           [RANK_TARGET_INTRINSIC] = 2,
                                           [RANK_FURTHER] = 1,
                                           [RANK_HANG] = 1};
    backlog->used[backlog->last] += elapsed_us / shares[backlog->last];
}
