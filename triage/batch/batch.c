#include "triage/batch/batch.h"

#include "ir/syntax.h"
#include "triage/oracle/values.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WIDTH = 64,
    MAX_MODULE_BYTES = 60000,
    BYTES_PER_MS = 30, /* several times slower than the slowest back end */
};

typedef struct {
    guint program;  /* its position in the module */
    guint function; /* in that program */
} Owner;

typedef struct {
    GString *text;
    const guint *indices; /* of its programs */
    guint width;          /* how many there are */
    GArray *owners;       /* of Owner, for each function */
} Merged;

static void merged_clear(Merged *merged)
{
    g_string_free(merged->text, TRUE);
    g_array_unref(merged->owners);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merged, merged_clear)

/* Its functions get new names, so nothing else may mention them. */
static bool fits_with(const Program *program, const Program *shared)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        const Entity *namesake = scope_find(shared->scope, entity->name);
        if ((namesake && !g_str_equal(namesake->text, entity->text)) || entity->kind == ENTITY_OTHER ||
            entity->kind == ENTITY_METADATA || g_str_has_prefix(entity->name, "@case") ||
            program_is_function_mentioned(program, entity)) {
            return false;
        }
    }
    return true;
}

static void append_program(Merged *merged, const Program *program, Program *shared)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint f = 0; f < program->functions->len; f++) {
        const Function *function = PROGRAM_FUNCTION(program, f);
        g_hash_table_insert(names, (gpointer)function->name, g_strdup_printf("@case%u_%u", merged->width, f));
        function_print(function, text);
        Owner owner = {merged->width, f};
        g_array_append_val(merged->owners, owner);
    }
    g_autofree char *renamed = syntax_rename(text->str, "@", names);
    g_string_append(merged->text, renamed ? renamed : "");
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (!scope_find(shared->scope, entity->name)) {
            program_add_entity(shared, entity);
        }
    }
    merged->width++;
}

static Merged merge(const GPtrArray *programs, const guint *indices, guint count)
{
    Merged merged = {g_string_new(NULL), indices, 0, g_array_new(FALSE, FALSE, sizeof(Owner))};
    g_autoptr(Program) shared = program_new();
    while (count > 1 && merged.width < count && merged.text->len < MAX_MODULE_BYTES &&
           fits_with(programs->pdata[indices[merged.width]], shared)) {
        append_program(&merged, programs->pdata[indices[merged.width]], shared);
    }
    bool is_alone = merged.width <= 1;
    g_autofree char *head = program_text(is_alone ? programs->pdata[indices[0]] : shared);
    g_string_prepend(g_string_truncate(merged.text, is_alone ? 0 : merged.text->len), head);
    merged.width = MAX(merged.width, 1);
    return merged;
}

/* For each program of the module, an array of its hits. */
static GPtrArray *share_hits(const BatchPlan *plan, const Merged *merged, const Outcome *outcome)
{
    size_t size = 0;
    const CoverageHit *hits = plan->request.flags & COMPILE_COVERAGE && outcome->output
                                  ? g_bytes_get_data(outcome->output, &size)
                                  : NULL;
    GPtrArray *shares = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < merged->width; i++) {
        g_ptr_array_add(shares, g_array_new(FALSE, FALSE, sizeof(CoverageHit)));
    }
    for (size_t i = 0; hits && i < size / sizeof *hits; i++) {
        CoverageHit hit = hits[i];
        bool is_listed = merged->width > 1 && hit.function < merged->owners->len;
        Owner owner =
            is_listed ? g_array_index(merged->owners, Owner, hit.function) : (Owner){0, hit.function};
        hit.function = owner.function;
        g_array_append_val(shares->pdata[owner.program], hit);
    }
    return shares;
}

/* The position in its module of the program that has a function of this name, or G_MAXUINT. */
static guint owner_of(const char *name)
{
    return name && g_str_has_prefix(name, "case") ? strtoul(name + strlen("case"), NULL, 10) : G_MAXUINT;
}

static bool was_finished(const Program *program, guint position, const Outcome *outcome)
{
    guint finished = 0;
    for (size_t i = 0; i < json_array_size(outcome->progress); i++) {
        finished += owner_of(json_string_value(json_array_get(outcome->progress, i))) == position;
    }
    return finished == program->functions->len;
}

/*
 * Reports the first `count` programs of a module as compiled. Those that a failure cut short have probably
 * compiled too, but not to the end: they are left in `deferred`, to be compiled together later.
 */
static bool report_successes(const BatchPlan *plan, const GPtrArray *programs, const Merged *merged,
                             const Outcome *outcome, guint count, GArray *deferred)
{
    g_autoptr(GPtrArray) shares = share_hits(plan, merged, outcome);
    /* There are no hits after a crash, or if the failure came before instruction selection. */
    bool is_hint_enough = plan->is_screening && (!(plan->request.flags & COMPILE_COVERAGE) ||
                                                 (outcome->output && g_bytes_get_size(outcome->output)));
    for (guint i = 0; i < count; i++) {
        guint index = merged->indices[i];
        if (outcome->kind != KIND_OK && !is_hint_enough &&
            !was_finished(programs->pdata[index], i, outcome)) {
            g_array_append_val(deferred, index);
        } else if (!plan->callback(&(BatchResult){index, NULL, shares->pdata[i]}, plan->context)) {
            return false;
        }
    }
    return true;
}

/* The position of the program that was being compiled, or the module's width if that is not known. */
static guint find_suspect(const Merged *merged, const Outcome *outcome)
{
    return merged->width == 1
               ? 0
               : MIN(owner_of(outcome->function ? outcome->function + 1 : NULL), merged->width);
}

/*
 * The time limit is for one program. Work in bulk takes two short cuts: a function that was emitted counts as
 * compiled though its module was not finished, and one that uses up a program's time counts as hanging.
 */
static Outcome *compile(const BatchPlan *plan, const Merged *merged)
{
    Request request = plan->request;
    if (merged->width > 1 && request.limits.full_timeout_ms) {
        request.limits.function_timeout_ms = request.limits.timeout_ms;
        request.flags |= request.oracles ? 0 : COMPILE_PROGRESS;
    }
    request.limits.timeout_ms += merged->width > 1 ? merged->text->len / BYTES_PER_MS : 0;
    return oracle_ask(&request, merged->text->str);
}

/* Gives the failing function its own name back. */
static void restore_name(Outcome *outcome, const Program *program)
{
    const char *number = outcome->function ? strchr(outcome->function, '_') : NULL;
    guint index = number ? strtoul(number + 1, NULL, 10) : G_MAXUINT;
    if (index >= program->functions->len) {
        return;
    }
    g_autofree char *alias = g_strdup(outcome->function + 1);
    char **texts[] = {&outcome->function, &outcome->message, &outcome->log};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        GString *text = g_string_new(*texts[i]);
        g_string_replace(text, alias, PROGRAM_FUNCTION(program, index)->name + 1, 0);
        g_free(*texts[i]);
        *texts[i] = g_string_free(text, FALSE);
    }
}

/* A crash or a passed limit may be the work of the neighbours, and so may anything in a stateful back end.
 */
static bool needs_retrial(const BatchPlan *plan, const Outcome *outcome)
{
    bool is_own_hang = outcome->kind == KIND_HANG && plan->request.limits.full_timeout_ms;
    return ((kind_is_crash(outcome->kind) || outcome->kind == KIND_BAD_OUTPUT) && !is_own_hang) ||
           target_backend(&plan->request.target)->keeps_state;
}

static bool run_round(const BatchPlan *plan, const GPtrArray *programs, const GArray *pending, guint width,
                      GArray *deferred)
{
    for (guint done = 0, hangs = 0; done < pending->len;) {
        const guint *indices = &g_array_index(pending, guint, done);
        g_auto(Merged) merged = merge(programs, indices, MIN(width, pending->len - done));
        g_autoptr(Outcome) outcome = compile(plan, &merged);
        guint suspect = find_suspect(&merged, outcome);
        if (outcome->kind == KIND_OK) {
            if (!report_successes(plan, programs, &merged, outcome, merged.width, deferred)) {
                return false;
            }
            done += merged.width;
            width = MIN(2 * width, MAX_WIDTH);
        } else if (suspect == merged.width) {
            width = merged.width / 2;
        } else {
            bool is_settled = merged.width == 1 || plan->is_screening || !needs_retrial(plan, outcome);
            if (merged.width > 1) {
                restore_name(outcome, programs->pdata[indices[suspect]]);
            }
            if (!report_successes(plan, programs, &merged, outcome, suspect, deferred) ||
                (is_settled && !plan->callback(&(BatchResult){indices[suspect], outcome}, plan->context))) {
                return false;
            }
            hangs += is_settled && outcome->kind == KIND_HANG;
            if (hangs && hangs == plan->max_hangs) {
                return false;
            }
            done += suspect + is_settled;
            /* What follows a failure has only been through the IR passes, so the module need not shrink much,
             * unless failures come one upon the other. */
            width = !is_settled ? 1 : suspect ? MAX(merged.width / 2, 2) : MAX(merged.width / 4, 1);
        }
    }
    return true;
}

bool batch_keep_failure(const BatchResult *result, void *outcomes)
{
    ((GPtrArray *)outcomes)->pdata[result->index] = result->failure ? outcome_copy(result->failure) : NULL;
    return true;
}

static void compile_rounds(const BatchPlan *plan, const GPtrArray *programs)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < programs->len; i++) {
        g_array_append_val(pending, i);
    }
    for (guint width = MAX(plan->first_width, 1); pending->len; width = MAX_WIDTH) {
        g_autoptr(GArray) current = pending;
        pending = g_array_new(FALSE, FALSE, sizeof(guint));
        if (!run_round(plan, programs, current, width, pending)) {
            return;
        }
    }
}

typedef struct {
    const BatchPlan *plan;
    GArray *passed; /* positions of the programs */
    bool is_stopped;
} Sieve;

static bool keep_success(const BatchResult *result, void *context)
{
    Sieve *sieve = context;
    if (result->failure) {
        sieve->is_stopped = !sieve->plan->callback(result, sieve->plan->context);
    } else {
        g_array_append_val(sieve->passed, result->index);
    }
    return !sieve->is_stopped;
}

/* Three operands have many more combinations, and a rounding error may show on few of them. */
static bool needs_many_inputs(const Program *program)
{
    const Instruction *first = FIRST_INSTRUCTION(program);
    return first->callee && first->operand_count == 3 && first->type && first->type->kind == TYPE_FLOAT;
}

/* An executor answers for every program in one run, so nothing has to be halved. */
static void run_each(const BatchPlan *plan, const GPtrArray *programs, const GArray *indices)
{
    for (int is_hard = 0; is_hard <= 1; is_hard++) {
        g_autoptr(GPtrArray) chosen = g_ptr_array_new();
        g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(guint));
        for (guint i = 0; i < indices->len; i++) {
            if (needs_many_inputs(programs->pdata[g_array_index(indices, guint, i)]) == is_hard) {
                g_ptr_array_add(chosen, programs->pdata[g_array_index(indices, guint, i)]);
                g_array_append_val(positions, g_array_index(indices, guint, i));
            }
        }
        g_autoptr(GPtrArray) outcomes =
            chosen->len ? values_examine_each(&plan->request, chosen,
                                              is_hard && !plan->request.witness ? VALUES_MANY_INPUTS : 0)
                        : NULL;
        for (guint i = 0; i < chosen->len; i++) {
            const Outcome *outcome = outcomes->pdata[i];
            if (!plan->callback(&(BatchResult){g_array_index(positions, guint, i),
                                               outcome->kind == KIND_OK ? NULL : outcome},
                                plan->context)) {
                return;
            }
        }
    }
}

void batch_compile(const BatchPlan *plan, const GPtrArray *programs)
{
    if (!(plan->request.oracles & oracle_bit(ORACLE_VALUES))) {
        compile_rounds(plan, programs);
        return;
    }
    g_autoptr(GArray) passed = g_array_new(FALSE, FALSE, sizeof(guint));
    Sieve sieve = {plan, passed};
    BatchPlan others = {plan->request, plan->first_width, keep_success, &sieve};
    others.request.oracles &= ~oracle_bit(ORACLE_VALUES);
    compile_rounds(&others, programs);
    if (!sieve.is_stopped) {
        run_each(plan, programs, passed);
    }
}
