#include "triage/judge/verdict.h"

#include "base/text.h"
#include "codegen/target/machine.h"
#include "generator/build/constant.h"
#include "generator/build/extract.h"
#include "triage/batch/batch.h"
#include "triage/judge/demands.h"
#include "triage/judge/feature_search.h"
#include "triage/judge/langref.h"

#include <string.h>

enum {
    MAX_OTHER_FORMS = 24,
};

static const char gated_operations[] =
    "alloca llvm.stacksave llvm.stackrestore llvm.readcyclecounter llvm.readsteadycounter "
    "llvm.?et.rounding llvm.*et.fpenv llvm.*et.fpmode llvm.debugtrap llvm.prefetch";

/* How an intrinsic fares apart from the call at hand. */
typedef struct {
    char *here;      /* a call that compiles on the target as it is, or NULL */
    char *elsewhere; /* a call, and the flags with which it compiles, or NULL */
    bool has_looked_elsewhere;
    bool has_hint;
    Target hint; /* what its last call needed */
} IntrinsicSupport;

struct Judge {
    Compiler *compiler;
    GHashTable *catalogues; /* by triple */
    GPtrArray *own_catalogues;
    GHashTable *support; /* by flags and operation */
};

typedef struct {
    Judge *judge;
    const Failure *failure;
    const Culprit *culprit;
    char *ir;
    Case *one;
} Judgement;

static void free_support(gpointer data)
{
    IntrinsicSupport *support = data;
    g_free(support->here);
    g_free(support->elsewhere);
    g_free(support);
}

Judge *judge_new(Compiler *compiler)
{
    Judge judge = {compiler, g_hash_table_new(g_str_hash, g_str_equal),
                   g_ptr_array_new_with_free_func((GDestroyNotify)catalogue_free),
                   text_table_new(free_support)};
    return g_memdup2(&judge, sizeof judge);
}

void judge_free(Judge *judge)
{
    g_hash_table_unref(judge->catalogues);
    g_ptr_array_unref(judge->own_catalogues);
    g_hash_table_unref(judge->support);
    g_free(judge);
}

void judge_lend_catalogue(Judge *judge, Catalogue *catalogue)
{
    g_hash_table_insert(judge->catalogues, (gpointer)catalogue_dialect(catalogue)->triple, catalogue);
}

static const Intrinsic *find_intrinsic(Judge *judge, const Target *target, const char *name)
{
    Catalogue *catalogue = g_hash_table_lookup(judge->catalogues, target->triple);
    if (catalogue) {
        return catalogue_find_intrinsic(catalogue, name);
    }
    catalogue = catalogue_load(judge->compiler, target, NULL);
    if (catalogue) {
        g_ptr_array_add(judge->own_catalogues, catalogue);
        judge_lend_catalogue(judge, catalogue);
    }
    return catalogue ? catalogue_find_intrinsic(catalogue, name) : NULL;
}

G_GNUC_PRINTF(3, 4) static void rule(const Judgement *judgement, Verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    judgement->one->verdict = verdict;
    judgement->one->evidence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static void rule_needs(const Judgement *judgement, const Target *found)
{
    judgement->one->needs = feature_search_flags(&judgement->failure->request.target, found);
    g_autofree char *flags = text_shell_join(judgement->one->needs);
    rule(judgement, VERDICT_NEEDS_FEATURE, "The same IR compiles with `%s`.", flags);
}

static Request request_on(const Judgement *judgement, const Target *target)
{
    Request request = judgement->failure->request;
    request.target = *target;
    return request;
}

static bool compiles_on(const Judgement *judgement, const Target *target, const char *ir)
{
    Request request = request_on(judgement, target);
    g_autoptr(Outcome) outcome = oracle_ask(&request, ir);
    return outcome->kind == KIND_OK;
}

static bool try_needs(const Judgement *judgement, SearchEffort effort, IntrinsicSupport *support)
{
    Target found;
    bool is_found = false;
    if (support && support->has_hint) {
        found = support->hint;
        is_found = compiles_on(judgement, &found, judgement->ir);
    }
    is_found = is_found || feature_search_find(&judgement->failure->request, judgement->ir, effort, &found);
    if (is_found) {
        rule_needs(judgement, &found);
    }
    if (is_found && support) {
        support->has_hint = true;
        support->hint = found;
    }
    return is_found;
}

static IntrinsicSupport *find_support(const Judgement *judgement, const char *operation, bool *is_new)
{
    g_autofree char *flags = target_command_line(&judgement->failure->request.target);
    g_autofree char *key = g_strconcat(flags, " ", operation, NULL);
    IntrinsicSupport *support = g_hash_table_lookup(judgement->judge->support, key);
    *is_new = !support;
    if (!support) {
        support = g_new0(IntrinsicSupport, 1);
        g_hash_table_insert(judgement->judge->support, g_steal_pointer(&key), support);
    }
    return support;
}

/* The call with constants for its integer operands, or for its immediates. NULL if it has none. */
static Program *with_constants(const Program *program, const Backend *backend, bool changes_immediates,
                               int value)
{
    g_autoptr(Instruction) call = instruction_ref(FIRST_INSTRUCTION(program));
    bool has_changed = false;
    for (unsigned i = 0; i < call->operand_count; i++) {
        if (call->operands[i].type->kind == TYPE_INTEGER &&
            call->operands[i].is_fixed == changes_immediates) {
            g_autofree char *constant = constant_splat(call->operands[i].type, value);
            g_autoptr(Instruction) before = call;
            call = instruction_with_operand(before, i, constant, program->scope);
            has_changed = true;
        }
    }
    return has_changed ? extract_instruction(program, NULL, call, backend, true) : NULL;
}

/* Other calls of the intrinsic: on its other types, with constants, and with other immediates. */
static GPtrArray *other_calls(const Judgement *judgement, const Instruction *call, const Intrinsic *intrinsic)
{
    const Backend *backend = target_backend(&judgement->failure->request.target);
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; intrinsic && i < MIN(intrinsic->forms->len, MAX_OTHER_FORMS); i++) {
        g_ptr_array_add(programs, form_program(intrinsic->forms->pdata[i], backend, NULL));
    }
    if (!programs->len) {
        g_ptr_array_add(programs,
                        extract_instruction(judgement->failure->program, NULL, call, backend, true));
    }
    static const struct {
        bool changes_immediates;
        int value;
    } changes[] = {{false, 1}, {false, 0}, {false, 128}, {true, 1}, {true, 4}, {true, 2}, {true, 128}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        Program *changed =
            with_constants(programs->pdata[0], backend, changes[i].changes_immediates, changes[i].value);
        if (changed) {
            g_ptr_array_add(programs, changed);
        }
    }
    return programs;
}

static bool until_one_compiles(const BatchResult *result, void *context)
{
    *(guint *)context = result->failure ? G_MAXUINT : result->index;
    return result->failure != NULL;
}

static char *call_that_compiles_here(const Judgement *judgement, const GPtrArray *programs)
{
    guint index = G_MAXUINT;
    batch_compile(&(BatchPlan){judgement->failure->request, 1, until_one_compiles, &index}, programs);
    return index < programs->len ? g_strdup(FIRST_INSTRUCTION(programs->pdata[index])->text) : NULL;
}

/* Some of NVPTX's intrinsics exist only with 64-bit pointers. */
static char *call_that_compiles_wider(const Judgement *judgement, const Program *program)
{
    Target wide = judgement->failure->request.target;
    int length = (int)strcspn(wide.triple, "-");
    g_autofree char *triple = g_strdup_printf("%.*s64%s", length, wide.triple, wide.triple + length);
    wide.triple = text_intern(triple);
    if (!machine_exists(judgement->judge->compiler, &wide)) {
        return NULL;
    }
    g_autofree char *ir = program_text(program);
    Request request = request_on(judgement, &wide);
    Target found;
    bool compiles =
        compiles_on(judgement, &wide, ir) || feature_search_find(&request, ir, SEARCH_USUAL, &found);
    return compiles ? g_strdup_printf("`%s` compiles for %s", FIRST_INSTRUCTION(program)->text, triple)
                    : NULL;
}

static char *call_that_compiles_elsewhere(const Judgement *judgement, const GPtrArray *programs)
{
    const Target *target = &judgement->failure->request.target;
    for (guint i = 0; i < programs->len; i++) {
        g_autofree char *ir = program_text(programs->pdata[i]);
        Target found;
        if (feature_search_find(&judgement->failure->request, ir, i ? SEARCH_NEWEST : SEARCH_USUAL, &found)) {
            g_auto(GStrv) flags = feature_search_flags(target, &found);
            g_autofree char *line = text_shell_join(flags);
            return g_strdup_printf("`%s` compiles with `%s`", FIRST_INSTRUCTION(programs->pdata[i])->text,
                                   line);
        }
    }
    return call_that_compiles_wider(judgement, programs->pdata[0]);
}

/* Where the intrinsic compiles, its vectors may still fail as arguments, which is another matter. */
static bool try_needs_in_memory(const Judgement *judgement, const Instruction *call)
{
    const Backend *backend = target_backend(&judgement->failure->request.target);
    if (backend->is_gpu || !instruction_has_type(call, type_is_vector)) {
        return false;
    }
    g_autoptr(Program) program = extract_instruction(judgement->failure->program, NULL, call, backend, true);
    extract_pass_in_memory(program, PROGRAM_FUNCTION(program, 0), backend);
    g_autofree char *ir = program_text(program);
    g_autoptr(Outcome) here = oracle_ask(&judgement->failure->request, ir);
    Target found;
    if (!kind_is_failure(here->kind) ||
        !feature_search_find(&judgement->failure->request, ir, SEARCH_USUAL, &found)) {
        return false;
    }
    judgement->one->needs = feature_search_flags(&judgement->failure->request.target, &found);
    g_autofree char *flags = text_shell_join(judgement->one->needs);
    rule(judgement, VERDICT_NEEDS_FEATURE, "With its vectors in memory, the call compiles with `%s`.", flags);
    return true;
}

static void judge_target_intrinsic(const Judgement *judgement, const Instruction *call)
{
    bool is_new = false;
    IntrinsicSupport *support = find_support(judgement, call->operation, &is_new);
    if (try_needs(judgement, support->here || support->has_looked_elsewhere ? SEARCH_NEWEST : SEARCH_USUAL,
                  support) ||
        try_needs_in_memory(judgement, call)) {
        return;
    }
    /* On a CPU the searches below would wait out hundreds of hangs. */
    if (judgement->failure->outcome->kind == KIND_HANG &&
        !target_backend(&judgement->failure->request.target)->is_gpu) {
        rule(judgement, VERDICT_BUG,
             "It compiles on no CPU that was tried, and valid IR must not hang a back end.");
        return;
    }
    if (demands_are_refused(judgement->failure->outcome)) {
        rule(judgement, VERDICT_UNSUPPORTED,
             "The back end refuses it with a message of its own, on every CPU tried.");
        return;
    }
    const Intrinsic *intrinsic =
        find_intrinsic(judgement->judge, &judgement->failure->request.target, call->operation);
    if (!support->here && !support->has_looked_elsewhere) {
        g_autoptr(GPtrArray) programs = other_calls(judgement, call, intrinsic);
        support->here = call_that_compiles_here(judgement, programs);
        support->has_looked_elsewhere = !support->here;
        support->elsewhere = support->here ? NULL : call_that_compiles_elsewhere(judgement, programs);
    }
    if (support->here) {
        rule(judgement, VERDICT_UNSUPPORTED,
             "The intrinsic has no form for these operands, but `%s` compiles.", support->here);
    } else if (support->elsewhere) {
        rule(judgement, VERDICT_UNSUPPORTED, "The intrinsic has no form for these operands, but %s.",
             support->elsewhere);
    } else if (intrinsic && (intrinsic->reason || intrinsic->slot_count > 1)) {
        rule(judgement, VERDICT_UNSUPPORTED, "No call that was tried compiles, but %s.",
             intrinsic->reason ? intrinsic->reason : "its overloaded types allow too many to try them all");
    } else if (!is_new || !try_needs(judgement, SEARCH_EVERY, support)) {
        rule(judgement, VERDICT_BUG,
             "The intrinsic compiles with none of the CPUs, features, types and constants tried: a pattern "
             "is missing.");
    }
}

/* Such a flag has the back end use instructions that only a feature provides. */
static bool asks_for_feature(const Target *target)
{
    return target->flags && text_matches(target->flags, "^-(?:exception-model=|[a-z0-9]+-enable-)");
}

static bool is_gated(const Judgement *judgement)
{
    const Failure *failure = judgement->failure;
    const Instruction *instruction = judgement->culprit->instruction;
    /* Another CPU may have more registers, but the assembly was written for this one. */
    if (strstr(failure->outcome->message, "more registers than available")) {
        return false;
    }
    return target_backend(&failure->request.target)->extension_flag ||
           asks_for_feature(&failure->request.target) ||
           text_matches(failure->outcome->message,
                        "(?i)\\brequires?\\b|introduced in|\\bon this\\b|subtarget|\\benabled?\\b") ||
           (instruction &&
            (instruction_is_atomic(instruction) || text_has_glob(gated_operations, instruction->operation)));
}

/* In a combination the intrinsic is on trial only if it fails alone too, or the message names it. */
static bool is_on_trial(const Judgement *judgement, const Instruction *call)
{
    const Failure *failure = judgement->failure;
    if (judgement->culprit->instruction == call || strstr(failure->outcome->message, call->operation)) {
        return true;
    }
    g_autoptr(Program) alone =
        extract_instruction(failure->program, NULL, call, target_backend(&failure->request.target), true);
    g_autoptr(Outcome) outcome = failure_ask(failure, alone, 0);
    return outcome->kind != KIND_OK;
}

/* False if the target has scalable vectors as it is, so that they are no excuse. */
static bool judge_scalable(const Judgement *judgement)
{
    static const char plain[] =
        "define void @f(ptr %p) {\n  %v = load <vscale x 4 x i32>, ptr %p\n"
        "  %w = add <vscale x 4 x i32> %v, %v\n  store <vscale x 4 x i32> %w, ptr %p\n  ret void\n}\n";
    const Target *target = &judgement->failure->request.target;
    if (compiles_on(judgement, target, plain)) {
        return false;
    }
    if (!target_backend(target)->has_scalable_vectors || !try_needs(judgement, SEARCH_USUAL, NULL)) {
        rule(judgement, VERDICT_UNSUPPORTED, "The target, with these features, has no scalable vectors.");
    }
    return true;
}

/* An overloaded intrinsic takes vectors and indices that mean nothing, whereas a scalar float has a pattern.
 */
static bool judge_operands(const Judgement *judgement, const Instruction *call)
{
    if (call->type && call->type->kind == TYPE_FLOAT) {
        return false;
    }
    const Target *target = &judgement->failure->request.target;
    g_autoptr(GPtrArray) programs =
        other_calls(judgement, call, find_intrinsic(judgement->judge, target, call->operation));
    g_autofree char *other = call_that_compiles_here(judgement, programs);
    if (other) {
        rule(judgement, VERDICT_UNSUPPORTED,
             "The intrinsic has no form for these operands, but `%s` compiles.", other);
    }
    return other != NULL;
}

/* It has compiled. Only what names an instruction or a rare address space can have asked for what the CPU
 * lacks. */
static void judge_output(const Judgement *judgement, const Instruction *call)
{
    const Outcome *outcome = judgement->failure->outcome;
    bool is_assembly = demands_assembly(judgement->failure->program);
    if (outcome->kind == KIND_NO_LIBCALL) {
        rule(judgement, VERDICT_GAP, "It needs a runtime routine, which this target cannot link.");
    } else if (((call || is_assembly || demands_rare_space(judgement->failure)) &&
                try_needs(judgement, is_assembly ? SEARCH_USUAL : SEARCH_NEWEST, NULL)) ||
               (call && judge_operands(judgement, call))) {
        return;
    } else if (is_assembly || demands_are_refused(outcome)) {
        rule(judgement, VERDICT_UNSUPPORTED, "%s",
             is_assembly ? "The inline assembly is the module's own, and LLVM only passes it on."
                         : "The back end refuses it with a message of its own.");
    } else {
        rule(judgement, VERDICT_BUG, "%s",
             outcome->kind == KIND_BAD_OUTPUT
                 ? "Valid IR gives output that is not valid."
                 : "The IR is valid, and the back end gives no clean diagnostic.");
    }
}

static void judge_generic(const Judgement *judgement)
{
    const Outcome *outcome = judgement->failure->outcome;
    bool is_new = false;
    if (kind_is_crash(outcome->kind)) {
        rule(judgement, VERDICT_BUG, "Valid IR must not crash or hang a back end.");
    } else if (is_gated(judgement) &&
               try_needs(judgement, SEARCH_NEWEST, find_support(judgement, outcome->signature, &is_new))) {
        return;
    } else if (demands_routine(judgement->failure, judgement->culprit->instruction)) {
        rule(judgement, VERDICT_GAP, "It needs a runtime routine, which this target cannot call.");
    } else if (strstr(outcome->message, "Illegal instruction detected")) {
        rule(judgement, VERDICT_BUG,
             "The back end's own check rejects an instruction that it chose for generic IR.");
    } else if (demands_are_refused(outcome)) {
        rule(judgement, VERDICT_UNSUPPORTED, "The back end refuses it with a message of its own.");
    } else {
        rule(judgement, VERDICT_BUG,
             "The IR is valid, needs no runtime routine%s, and the back end gives no clean diagnostic.",
             is_gated(judgement) ? ", compiles with no other CPU or feature" : "");
    }
}

void judge_case(Judge *judge, const Failure *failure, const Culprit *culprit, Case *one)
{
    g_autofree char *ir = program_text(failure->program);
    Judgement judgement = {judge, failure, culprit, ir, one};
    const Outcome *outcome = failure->outcome;
    const Instruction *call = demands_find_target_intrinsic(failure);

    const Backend *owner = backend_for_intrinsic(culprit->operation);
    g_autofree char *objection = langref_objection(failure->program);
    if (objection) {
        rule(&judgement, VERDICT_UNSUPPORTED, "%s", objection);
    } else if (outcome->kind == KIND_BAD_OUTPUT && langref_has_mismatched_call(failure->program)) {
        rule(
            &judgement, VERDICT_UNSUPPORTED,
            "A call and its callee disagree on byval, sret or the like, which the LangRef leaves undefined.");
    } else if (outcome_is_unknown_intrinsic(outcome)) {
        rule(&judgement, VERDICT_UNSUPPORTED,
             "The IR was written for another LLVM, or the name is misspelt.");
    } else if (outcome->kind == KIND_WRONG_CODE) {
        bool is_emulated = json_is_true(json_object_get(outcome->witness, "emulated"));
        rule(&judgement, VERDICT_BUG, "Run on %s, the output does what the LangRef does not allow.%s",
             json_get_text(outcome->witness, "executor"),
             is_emulated ? " An emulator is the only evidence: no hardware has run it." : "");
    } else if (oracle_bit(outcome->oracle)) {
        judge_output(&judgement, call);
    } else if (call && is_on_trial(&judgement, call)) {
        judge_target_intrinsic(&judgement, call);
    } else if (owner && !call) {
        rule(&judgement, VERDICT_UNSUPPORTED, "The intrinsic belongs to another back end, %s.", owner->name);
    } else if (!demands_scalable_vectors(failure->program) || !judge_scalable(&judgement)) {
        judge_generic(&judgement);
    }
}
