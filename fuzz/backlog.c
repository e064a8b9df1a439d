#include "fuzz/backlog.h"

typedef enum {
    RANK_COMBINATION,
    RANK_FIRST,
    RANK_TARGET_INTRINSIC,
    RANK_FURTHER,
    RANK_HANG,
    RANK_COUNT,
} Rank;

typedef struct {
    Venue venue;
    Failure *failure;
} Waiting;

struct Backlog {
    GQueue queues[RANK_COUNT];
    GHashTable *seen;     /* the set of back end, selector and operation */
    GHashTable *symptoms; /* the set of those of the combinations that are waiting */
    unsigned turn;
};

Backlog *backlog_new(void)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    backlog->symptoms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return backlog;
}

void backlog_free(Backlog *backlog)
{
    Venue venue;
    for (Failure *failure; (failure = backlog_take(backlog, false, &venue));) {
        failure_free(failure);
    }
    g_hash_table_unref(backlog->seen);
    g_hash_table_unref(backlog->symptoms);
    g_free(backlog);
}

static Rank rank_lone(Backlog *backlog, const Venue *venue, const Failure *failure)
{
    const Target *target = &venue->target;
    const char *operation = failure_lone_instruction(failure)->operation;
    bool is_first =
        g_hash_table_add(backlog->seen, g_strdup_printf("%s %d %s", target_backend(target)->name,
                                                        target_uses_global_isel(target), operation));
    return !is_first                                  ? RANK_FURTHER
           : target_owns_intrinsic(target, operation) ? RANK_TARGET_INTRINSIC
                                                      : RANK_FIRST;
}

void backlog_add(Backlog *backlog, const Venue *venue, Failure *failure)
{
    bool is_lone = failure_lone_instruction(failure) != NULL;
    if (!is_lone && !g_hash_table_add(backlog->symptoms, outcome_symptom(failure->outcome))) {
        failure_free(failure);
        return;
    }
    Rank rank = failure->outcome->kind == KIND_HANG ? RANK_HANG
                : is_lone                           ? rank_lone(backlog, venue, failure)
                                                    : RANK_COMBINATION;
    g_queue_push_tail(&backlog->queues[rank], g_memdup2(&(Waiting){*venue, failure}, sizeof(Waiting)));
}

Failure *backlog_take(Backlog *backlog, bool is_busy, Venue *venue)
{ /* The lower ranks get a turn now and then, so that none starves. */
    static const Rank turns[] = {RANK_COMBINATION,      RANK_FIRST,       RANK_FIRST, RANK_FIRST,
                                 RANK_TARGET_INTRINSIC, RANK_COMBINATION, RANK_FIRST, RANK_FIRST,
                                 RANK_FURTHER,          RANK_HANG};
    Rank end = is_busy ? RANK_TARGET_INTRINSIC : RANK_COUNT;
    Rank turn = turns[backlog->turn++ % G_N_ELEMENTS(turns)];
    g_autofree Waiting *waiting = turn < end ? g_queue_pop_head(&backlog->queues[turn]) : NULL;
    for (Rank rank = RANK_COMBINATION; !waiting && rank < end; rank++) {
        waiting = g_queue_pop_head(&backlog->queues[rank]);
    }
    if (!waiting) {
        return NULL;
    }
    g_autofree char *symptom = outcome_symptom(waiting->failure->outcome);
    if (!failure_lone_instruction(waiting->failure)) {
        g_hash_table_remove(backlog->symptoms, symptom);
    }
    *venue = waiting->venue;
    return waiting->failure;
}
