#include "fuzz/backlog.h"

typedef enum {
    RANK_FIRST,
    RANK_TARGET_INTRINSIC,
    RANK_FURTHER,
    RANK_COUNT,
} Rank;

typedef struct {
    Venue venue;
    Failure *failure;
} Waiting;

struct Backlog {
    GQueue queues[RANK_COUNT];
    GHashTable *seen; /* the set of back end, selector and operation */
    unsigned turn;
};

Backlog *backlog_new(void)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return backlog;
}

void backlog_free(Backlog *backlog)
{
    Venue venue;
    for (Failure *failure; (failure = backlog_take(backlog, &venue));) {
        failure_free(failure);
    }
    g_hash_table_unref(backlog->seen);
    g_free(backlog);
}

void backlog_add(Backlog *backlog, const Venue *venue, Failure *failure)
{
    const Target *target = &venue->target;
    const char *operation = failure_lone_instruction(failure)->operation;
    bool is_first =
        g_hash_table_add(backlog->seen, g_strdup_printf("%s %d %s", target_backend(target)->name,
                                                        target_uses_global_isel(target), operation));
    Rank rank = !is_first                                  ? RANK_FURTHER
                : target_owns_intrinsic(target, operation) ? RANK_TARGET_INTRINSIC
                                                           : RANK_FIRST;
    g_queue_push_tail(&backlog->queues[rank], g_memdup2(&(Waiting){*venue, failure}, sizeof(Waiting)));
}

Failure *backlog_take(Backlog *backlog, Venue *venue)
{
    /* The lower ranks get a turn now and then, so that none starves. */
    static const Rank turns[] = {RANK_FIRST, RANK_FIRST, RANK_FIRST,  RANK_TARGET_INTRINSIC,
                                 RANK_FIRST, RANK_FIRST, RANK_FURTHER};
    g_autofree Waiting *waiting =
        g_queue_pop_head(&backlog->queues[turns[backlog->turn++ % G_N_ELEMENTS(turns)]]);
    for (Rank rank = RANK_FIRST; !waiting && rank < RANK_COUNT; rank++) {
        waiting = g_queue_pop_head(&backlog->queues[rank]);
    }
    if (!waiting) {
        return NULL;
    }
    *venue = waiting->venue;
    return waiting->failure;
}
