#include "triage/investigate.h"
#include "base/text.h"
#include "codegen/assembly.h"

#include "ir/edit.h"
#include "triage/evidence/trials.h"
#include "triage/lower/verify.h"
#include "triage/reduce/isolate.h"

#include <string.h>

enum {
    HANG_ATTEMPTS = 60,
};

typedef struct {
    Case *one;
    GArray *traits;
    unsigned hits;
} CachedCase;

struct Investigator {
    ReduceOptions options;
    Judge *judge;
    GHashTable *cache; /* by target, symptom and a shape, a type or nothing */
    GHashTable
        *culprits; /* the set of target, symptom and operation whose reduction ended in that operation */
    GHashTable *examples; /* the same, for those that have been folded */
    GHashTable *findings; /* borrowed; may be NULL */
    Trials *trials;       /* may be NULL */
    Case *example;
    GArray *folded_traits;
};

static void clear_cached(gpointer data)
{
    CachedCase *cached = data;
    case_free(cached->one);
    g_array_unref(cached->traits);
}

static void release_cached(gpointer data)
{
    g_rc_box_release_full(data, clear_cached);
}

Investigator *investigator_new(Compiler *compiler, ReduceOptions options)
{
    Investigator investigator = {options, judge_new(compiler), text_table_new(release_cached),
                                 text_table_new(NULL), text_table_new(NULL)};
    return g_memdup2(&investigator, sizeof investigator);
}

void investigator_free(Investigator *investigator)
{
    judge_free(investigator->judge);
    g_hash_table_unref(investigator->cache);
    g_hash_table_unref(investigator->culprits);
    g_hash_table_unref(investigator->examples);
    case_free(investigator->example);
    g_clear_pointer(&investigator->trials, trials_free);
    g_clear_pointer(&investigator->folded_traits, g_array_unref);
    g_free(investigator);
}

Judge *investigator_judge(Investigator *investigator)
{
    return investigator->judge;
}

void investigator_fold_into(Investigator *investigator, GHashTable *findings)
{
    investigator->findings = findings;
}

void investigator_run_trials(Investigator *investigator)
{
    investigator->trials = trials_new();
}

static bool confirm(Failure *failure)
{
    Request request = request_patient(failure->request);
    request.flags = COMPILE_FRESH;
    g_autoptr(Program) tidy = program_copy(failure->program);
    edit_tidy_names(tidy);
    /* A name may be part of the cause. */
    return failure_try_with(failure, request, tidy) ||
           (failure->outcome->kind != KIND_HANG && failure_try_with(failure, request, failure->program));
}

/* A crash that depends on what the heap happens to hold will not repeat under llc, or on another machine. */
static bool depends_on_heap(const Failure *failure)
{
    g_autoptr(Outcome) zeroed = failure->outcome->kind == KIND_SIGNAL
                                    ? failure_ask(failure, failure->program, COMPILE_FRESH | COMPILE_ZEROED)
                                    : NULL;
    return zeroed && !outcome_same(zeroed, failure->outcome);
}

static void swap(Failure *a, Failure *b)
{
    Failure held = *a;
    *a = *b;
    *b = held;
}

static bool reduce_and_confirm(Failure *failure, ReduceOptions options)
{
    if (failure->outcome->kind == KIND_HANG && options.max_attempts) {
        options.max_attempts = HANG_ATTEMPTS;
    }
    g_autoptr(Failure) other = failure_new(&failure->request, failure->program, failure->outcome);
    reduce(failure, options);
    if (confirm(failure)) {
        return !options.doubts_heap || !depends_on_heap(failure);
    }
    if (failure->outcome->kind == KIND_HANG && failure->request.limits.full_timeout_ms) {
        return false;
    }
    /* The reducer works in a used worker, whose state may have kept the failure alive. */
    swap(failure, other);
    g_autoptr(Outcome) fresh = failure_ask(failure, failure->program, COMPILE_FRESH);
    if (!kind_is_failure(fresh->kind)) {
        return false;
    }
    outcome_free(failure->outcome);
    failure->outcome = g_steal_pointer(&fresh);
    if (options.is_wary) {
        return confirm(failure) && !(options.doubts_heap && depends_on_heap(failure));
    }
    options.is_wary = true;
    return reduce_and_confirm(failure, options);
}

bool investigate_reduce(Failure *failure, ReduceOptions options)
{
    reduce_large_parts(failure);
    failure_hoist_attributes(failure);
    if (!failure_lone_instruction(failure)) {
        isolate_culprit(failure, NULL);
    }
    return reduce_and_confirm(failure, options);
}

/* With the assembly, and without what only helped the reducer. */
static json_t *describe_witness(const Failure *failure, const char *ir)
{
    json_t *witness = json_deep_copy(failure->outcome->witness);
    json_object_del(witness, "trace");
    g_autoptr(Outcome) compiled =
        compiler_compile(failure->request.compiler, &failure->request.target, ir, COMPILE_ASSEMBLY);
    g_autofree char *code = assembly_abridge(outcome_text(compiled));
    json_object_set_new(witness, "assembly", json_text(code));
    return witness;
}

Case *investigate_case_of(const Failure *failure, const Culprit *culprit)
{
    const Outcome *outcome = failure->outcome;
    Case *one = case_new();
    one->oracle = g_strdup(outcome->oracle);
    one->site = outcome->site ? g_strdup_printf("%" G_GINT64_MODIFIER "x", outcome->site) : NULL;
    one->llvm = g_strdup(compiler_version(failure->request.compiler));
    one->target = oracle_target_for_llc(&failure->request.target, outcome->oracle);
    one->kind = outcome->kind;
    one->signature = g_strdup(outcome->signature);
    one->message = g_strdup(outcome->message);
    one->pass = g_strdup(outcome->pass);
    one->log = g_strdup(outcome->log);
    one->backtrace = g_strdup(outcome->backtrace);
    one->operation = g_strdup(culprit->operation);
    one->types = g_strdup(culprit->types);
    one->ir = program_text(failure->program);
    one->size = program_instruction_count(failure->program);
    one->witness = outcome->witness ? describe_witness(failure, one->ir) : NULL;
    return one;
}

Case *investigate_describe(Judge *judge, const Failure *failure, bool is_flaky)
{
    Culprit culprit = identity_find_culprit(failure);
    Case *one = investigate_case_of(failure, &culprit);
    one->id = identity_id(failure, &culprit);
    one->title = identity_title(failure, &culprit);
    one->is_flaky = is_flaky;
    if (!is_flaky) {
        judge_case(judge, failure, &culprit, one);
        verify_fill_fallback(&failure->request, one);
    }
    return one;
}

/* The -O level is left out: it seldom matters, and the reducer finds out when it does. */
static char *cache_key(const Failure *failure, const char *detail)
{
    Target target = failure->request.target;
    target.level = NULL;
    g_autofree char *flags = target_command_line(&target);
    g_autofree char *symptom = outcome_symptom(failure->outcome);
    return g_strjoin("\n", flags, symptom, detail, NULL);
}

static CachedCase *recall(Investigator *investigator, const Failure *failure, const char *detail)
{
    g_autofree char *key = cache_key(failure, detail);
    return g_hash_table_lookup(investigator->cache, key);
}

/* A type that cannot be passed at all makes every operation on it fail alike. */
static CachedCase *recall_signature(Investigator *investigator, const Failure *failure)
{
    for (guint f = 0; f < failure->program->functions->len; f++) {
        const Function *function = PROGRAM_FUNCTION(failure->program, f);
        CachedCase *cached = recall(investigator, failure, function->result->text);
        for (guint i = 0; !cached && i < function->parameters->len; i++) {
            cached = recall(investigator, failure, FUNCTION_PARAMETER(function, i)->type->text);
        }
        if (cached) {
            return cached;
        }
    }
    return NULL;
}

static CachedCase *new_cached(Investigator *investigator, const Failure *failure, bool is_flaky,
                              const Failure *blamed)
{
    CachedCase *cached = g_rc_box_new0(CachedCase);
    cached->one = investigate_describe(investigator->judge, failure, is_flaky);
    if (investigator->trials) {
        trials_run(investigator->trials, failure->request.compiler, cached->one);
    }
    cached->traits = is_flaky && failure->outcome->kind != KIND_HANG
                         ? g_array_new(FALSE, FALSE, sizeof(guint32))
                         : steering_traits_to_blame(blamed->program, failure_lone_instruction(blamed));
    return cached;
}

static Investigation repeat(CachedCase *cached)
{
    cached->hits++;
    return (Investigation){cached->one->id, cached->one, cached->traits, true};
}

/* The first failure of each operation is kept as an example, so that the finding can be split later. */
static Investigation fold(Investigator *investigator, Failure *failure, Investigation into)
{
    const Instruction *lone = failure_lone_instruction(failure);
    if (g_hash_table_add(investigator->examples, cache_key(failure, lone->operation))) {
        case_free(investigator->example);
        into.example = investigator->example =
            investigate_case_of(failure, &(Culprit){lone, lone->operation, instruction_types(lone)});
        investigator->example->id = g_strdup(into.id);
    }
    return into;
}

/* The operation that an error is about always gets its finding, as does each of the target's intrinsics. */
static const char *known_finding(const Investigator *investigator, const Failure *failure,
                                 const Instruction *lone)
{
    const Outcome *outcome = failure->outcome;
    g_autofree char *words = g_strchomp(g_strdelimit(g_ascii_strdown(outcome->signature, -1), "!", ' '));
    words[strlen(words) - g_str_has_suffix(words, ".")] = '\0';
    const char *name = lone->operation + (g_str_has_prefix(lone->operation, "llvm.") ? strlen("llvm.") : 0);
    if (!investigator->findings || g_str_has_suffix(words, name) ||
        target_owns_intrinsic(&failure->request.target, lone->operation)) {
        return NULL;
    }
    g_autofree char *key = identity_fold_key(&failure->request.target, outcome);
    return key ? g_hash_table_lookup(investigator->findings, key) : NULL;
}

static Investigation investigate_lone(Investigator *investigator, Failure *failure)
{
    const Instruction *lone = failure_lone_instruction(failure);
    g_autofree char *shape = instruction_shape(lone);
    CachedCase *cached = recall(investigator, failure, shape);
    if (cached) {
        return repeat(cached);
    }
    cached = recall_signature(investigator, failure);
    if (cached) {
        return fold(investigator, failure, repeat(cached));
    }
    g_autofree char *subject = g_strconcat(
        lone->operation, failure->outcome->witness ? program_type_class(failure->program) : "", NULL);
    g_autofree char *culprit_key = cache_key(failure, subject);
    /* Wrong code has its id only once it is reduced, and that takes long. */
    cached = failure->outcome->witness ? recall(investigator, failure, subject) : NULL;
    if (cached) {
        return repeat(cached);
    }
    const char *other = g_hash_table_contains(investigator->culprits, culprit_key)
                            ? NULL
                            : known_finding(investigator, failure, lone);
    if (other) {
        g_clear_pointer(&investigator->folded_traits, g_array_unref);
        investigator->folded_traits = steering_traits_to_blame(failure->program, lone);
        return fold(investigator, failure, (Investigation){other, NULL, investigator->folded_traits, true});
    }
    g_autoptr(Failure) seen = failure_new(&failure->request, failure->program, failure->outcome);
    const char *operation = lone->operation;
    const char *types = instruction_types(lone);
    /* The finding has its reduced and confirmed case. This one, which has failed alone, only adds its types.
     */
    bool is_known = g_hash_table_contains(investigator->culprits, culprit_key);
    bool needs_confirming = kind_is_crash(failure->outcome->kind) && failure->outcome->kind != KIND_HANG;
    bool is_flaky = is_known ? needs_confirming && !confirm(failure)
                             : !reduce_and_confirm(failure, investigator->options);
    if (is_known && !needs_confirming) {
        edit_tidy_names(failure->program);
    }
    bool is_same =
        failure_lone_instruction(failure) && failure_lone_instruction(failure)->operation == operation;
    cached =
        new_cached(investigator, failure, is_flaky, is_same || failure->outcome->witness ? seen : failure);
    if (failure->outcome->witness && !is_flaky) {
        g_hash_table_replace(investigator->cache, g_steal_pointer(&culprit_key), g_rc_box_acquire(cached));
    } else if (is_same && !is_flaky) {
        g_hash_table_add(investigator->culprits, g_steal_pointer(&culprit_key));
        g_free(cached->one->types);
        cached->one->types = g_strdup(types);
    } else if (!is_flaky && cached->one->size == 1 && *cached->one->types) {
        g_hash_table_replace(investigator->cache, cache_key(seen, cached->one->types),
                             g_rc_box_acquire(cached));
        /* The reducer may have shortened the vector that was at fault. */
        g_hash_table_replace(investigator->cache, cache_key(seen, types), g_rc_box_acquire(cached));
        g_autoptr(GArray) more = steering_traits_to_blame(seen->program, failure_lone_instruction(seen));
        g_array_append_vals(cached->traits, more->data, more->len);
    }
    g_hash_table_replace(investigator->cache, cache_key(seen, shape), cached);
    return (Investigation){cached->one->id, cached->one, cached->traits};
}

Investigation investigate(Investigator *investigator, const Request *request, const Program *program,
                          const Outcome *outcome)
{
    g_autoptr(Failure) failure = failure_new(request, program, outcome);
    failure_hoist_attributes(failure);
    if (failure_lone_instruction(failure)) {
        return investigate_lone(investigator, failure);
    }
    CachedCase *cached = recall_signature(investigator, failure);
    if (cached) {
        return repeat(cached);
    }
    /* One symptom may have several causes, so it is looked into again, ever more rarely. A faulting offset
     * has one, and wrong code no symptom to speak of. */
    cached = failure->outcome->witness ? NULL : recall(investigator, failure, "");
    unsigned hits = cached ? cached->hits + 1 : 0;
    if (cached && (failure->outcome->site || hits < 4 || (hits & (hits - 1)))) {
        return repeat(cached);
    }
    char *key = cache_key(failure, "");
    bool is_flaky = !reduce_and_confirm(failure, investigator->options);
    cached = new_cached(investigator, failure, is_flaky, failure);
    cached->hits = hits;
    g_hash_table_replace(investigator->cache, key, cached);
    return (Investigation){cached->one->id, cached->one, cached->traits};
}
