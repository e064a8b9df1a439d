#include "fuzz/recheck.h"

enum {
    ORDINARY_ROOM = 16,
    NOVEL_ROOM = 64,
    FIRST_WIDTH = 16,
};

typedef struct {
    Recheck *recheck;
    RunConfig config;
    Request request; /* with the oracles that answer for this variant */
    GPtrArray *programs;
} Waiting;

struct Recheck {
    RecheckCallback on_failure;
    void *context;
    GPtrArray *queue; /* of Waiting, one for each variant and level */
};

static void free_waiting(gpointer data)
{
    g_ptr_array_unref(((Waiting *)data)->programs);
    g_free(data);
}

Recheck *recheck_new(RecheckCallback on_failure, void *context)
{
    return g_memdup2(&(Recheck){on_failure, context, g_ptr_array_new_with_free_func(free_waiting)},
                     sizeof(Recheck));
}

void recheck_free(Recheck *recheck)
{
    g_ptr_array_unref(recheck->queue);
    g_free(recheck);
}

static Waiting *find_waiting(Recheck *recheck, const RunConfig *config)
{
    for (guint i = 0; i < recheck->queue->len; i++) {
        Waiting *waiting = recheck->queue->pdata[i];
        if (waiting->config.state == config->state && waiting->config.variant == config->variant &&
            waiting->config.target.level == config->target.level) {
            return waiting;
        }
    }
    Waiting waiting = {recheck, *config, state_request(config, 0),
                       g_ptr_array_new_with_free_func((GDestroyNotify)program_free)};
    waiting.request.oracles = config->state->fuzz_target->oracles;
    g_strfreev(oracle_keep_usable(&waiting.request));
    g_ptr_array_add(recheck->queue, g_memdup2(&waiting, sizeof waiting));
    return recheck->queue->pdata[recheck->queue->len - 1];
}

void recheck_offer(Recheck *recheck, const RunConfig *config, const Program *program, bool is_novel)
{
    Waiting *waiting = config->state->fuzz_target->oracles ? find_waiting(recheck, config) : NULL;
    if (waiting && waiting->request.oracles &&
        waiting->programs->len < (is_novel ? NOVEL_ROOM : ORDINARY_ROOM)) {
        g_ptr_array_add(waiting->programs, program_copy(program));
    }
}

static bool on_result(const BatchResult *result, void *context)
{
    const Waiting *waiting = context;
    if (result->failure && kind_is_failure(result->failure->kind)) {
        waiting->recheck->on_failure(&waiting->config, waiting->programs->pdata[result->index],
                                     result->failure, waiting->recheck->context);
    }
    return true;
}

bool recheck_run(Recheck *recheck, guint least)
{
    for (guint i = 0; i < recheck->queue->len; i++) {
        Waiting *waiting = recheck->queue->pdata[i];
        if (waiting->programs->len >= least) {
            g_ptr_array_add(recheck->queue, g_ptr_array_steal_index(recheck->queue, i));
            batch_compile(&(BatchPlan){waiting->request, FIRST_WIDTH, on_result, waiting}, waiting->programs);
            g_ptr_array_set_size(waiting->programs, 0);
            return true;
        }
    }
    return false;
}
