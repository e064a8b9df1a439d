#include "fuzz/backlog.h"

#include "base/text.h"
#include "generator/mutate/bundle.h"
#include "triage/judge/identity.h"

enum {
    MAX_SAVED_S = 30,    /* of the lane's time, for which a kind may save up its part */
    MAX_WRONG_ALIKE = 8, /* wrong code has no symptom to tell causes apart by */
    MAX_WAITING = 20000,
};

typedef enum {
    RANK_NEW, /* the first of its symptom, or of that on its operation */
    RANK_WRONG_COMBINATION,
    RANK_COMBINATION,
    RANK_RARE, /* as RANK_NEW, on an operation that few front ends write for such a target */
    RANK_TARGET_INTRINSIC,
    RANK_FURTHER,
    RANK_HANG,
    RANK_COUNT,
} Rank;

static const int percents[RANK_COUNT] = {
    [RANK_NEW] = 40,
    [RANK_RARE] = 6,
    [RANK_WRONG_COMBINATION] = 20,
    [RANK_COMBINATION] = 10,
    [RANK_TARGET_INTRINSIC] = 5,
    [RANK_FURTHER] = 4,
    [RANK_HANG] = 8,
};

typedef struct {
    RunConfig config;
    Failure *failure;
} Waiting;

struct Backlog {
    GQueue queues[RANK_COUNT];
    GHashTable *seen;            /* the set of symptoms, with the operation where a symptom says little */
    GHashTable *alike;           /* by symptom: how many combinations are waiting */
    gint64 ready_us[RANK_COUNT]; /* when the rank will have earned the time that it has used */
    Rank last;                   /* that was given out */
};

static void free_waiting(gpointer data)
{
    failure_free(((Waiting *)data)->failure);
    g_free(data);
}

Backlog *backlog_new(void)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->seen = text_table_new(NULL);
    backlog->alike = text_table_new(NULL);
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        /* A hang takes seconds, which the first moments are too precious for. */
        backlog->ready_us[rank] = g_get_monotonic_time() + (rank == RANK_HANG ? 15 * G_USEC_PER_SEC : 0);
    }
    return backlog;
}

void backlog_free(Backlog *backlog)
{
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        g_queue_clear_full(&backlog->queues[rank], free_waiting);
    }
    g_hash_table_unref(backlog->seen);
    g_hash_table_unref(backlog->alike);
    g_free(backlog);
}

static char *symptom_of(const Failure *failure)
{
    const Target *target = &failure->request.target;
    g_autofree char *symptom = outcome_symptom(failure->outcome);
    return g_strdup_printf("%s %d %s", target_backend(target)->name, target_uses_global_isel(target),
                           symptom);
}

/* Where an error does not say what it is about, the operation's family does. */
static Rank rank_of(Backlog *backlog, const Failure *failure)
{
    const Target *target = &failure->request.target;
    const Instruction *lone = failure_lone_instruction(failure);
    bool is_wrong = failure->outcome->kind == KIND_WRONG_CODE;
    if (failure->outcome->kind == KIND_HANG) {
        return RANK_HANG;
    }
    if (lone && target_owns_intrinsic(target, lone->operation)) {
        return RANK_TARGET_INTRINSIC;
    }
    const Family *family = lone && !is_wrong ? family_of(lone->operation) : NULL;
    g_autofree char *telling = identity_fold_key(target, failure->outcome);
    g_autofree char *symptom = symptom_of(failure);
    const char *subject = telling || !lone ? "" : family ? family->name : lone->operation;
    if (g_hash_table_add(backlog->seen,
                         g_strjoin(" ", symptom, subject,
                                   is_wrong && lone ? program_type_class(failure->program) : NULL, NULL))) {
        return family && family->audience != AUDIENCE_ALL ? RANK_RARE : RANK_NEW;
    }
    return lone ? RANK_FURTHER : is_wrong ? RANK_WRONG_COMBINATION : RANK_COMBINATION;
}

/* Changes by `step` how many combinations with its symptom wait, and returns how many did before. */
static int count_alike(Backlog *backlog, const Failure *failure, int step)
{
    if (failure_lone_instruction(failure)) {
        return 0;
    }
    char *symptom = symptom_of(failure);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(backlog->alike, symptom));
    g_hash_table_replace(backlog->alike, symptom, GINT_TO_POINTER(count + step));
    return count;
}

/*
 * The less a program asks for, the surer it is that the back end loops on it and is not merely slow. A
 * target's intrinsic comes last, since it is judged by trying other CPUs, on which it mostly hangs too.
 */
static int lateness_of_hang(const Failure *failure)
{
    const Instruction *lone = failure_lone_instruction(failure);
    return lone && target_owns_intrinsic(&failure->request.target, lone->operation)
               ? G_MAXINT
               : (int)bundle_weigh(failure->program);
}

static int compare_hangs(const void *a, const void *b, void *context)
{
    (void)context;
    return lateness_of_hang(((const Waiting *)a)->failure) - lateness_of_hang(((const Waiting *)b)->failure);
}

void backlog_add(Backlog *backlog, const RunConfig *config, Failure *failure)
{
    GQueue *queue = &backlog->queues[rank_of(backlog, failure)];
    if (count_alike(backlog, failure, 1) >=
            (failure->outcome->kind == KIND_WRONG_CODE ? MAX_WRONG_ALIKE : 1) ||
        queue->length >= MAX_WAITING) {
        count_alike(backlog, failure, -1);
        failure_free(failure);
        return;
    }
    Waiting *waiting = g_memdup2(&(Waiting){*config, failure}, sizeof(Waiting));
    if (failure->outcome->kind == KIND_HANG) {
        g_queue_insert_sorted(queue, waiting, compare_hangs, NULL);
        return;
    }
    bool goes_first = failure->outcome->kind == KIND_WRONG_CODE && queue == &backlog->queues[RANK_NEW];
    (goes_first ? g_queue_push_head : g_queue_push_tail)(queue, waiting);
}

Failure *backlog_take(Backlog *backlog, RunConfig *config)
{
    gint64 now_us = g_get_monotonic_time();
    for (Rank rank = 0; rank < RANK_COUNT; rank++) {
        if (backlog->queues[rank].length && backlog->ready_us[rank] <= now_us) {
            g_autofree Waiting *waiting = g_queue_pop_head(&backlog->queues[rank]);
            backlog->ready_us[rank] =
                MAX(backlog->ready_us[rank], now_us - (gint64)MAX_SAVED_S * G_USEC_PER_SEC);
            backlog->last = rank;
            count_alike(backlog, waiting->failure, -1);
            *config = waiting->config;
            return waiting->failure;
        }
    }
    return NULL;
}

void backlog_charge(Backlog *backlog, gint64 elapsed_us)
{
    backlog->ready_us[backlog->last] += elapsed_us * 100 / percents[backlog->last];
}
