#include "triage/verdict.h"

#include "codegen/machine.h"
#include "codegen/text.h"
#include "generator/constant.h"
#include "generator/edit.h"
#include "triage/batch.h"
#include "triage/langref.h"
#include "triage/needs.h"

#include <string.h>

enum {
    MAX_OTHER_FORMS = 24,
};

/* Operations that a C library or compiler runtime provides where the hardware does not. */
static const char routines[] = "frem pow powi exp exp2 exp10 log log2 log10 sin cos tan sincos sincospi asin "
                               "acos atan atan2 sinh cosh tanh lround "
                               "llround lrint llrint ldexp frexp modf sqrt fma rint nearbyint round "
                               "roundeven floor ceil trunc roundtozero";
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
} Record;

struct Judge {
    Compiler *compiler;
    GHashTable *catalogues; /* by triple */
    GPtrArray *own_catalogues;
    GHashTable *records; /* by flags and operation */
};

typedef struct {
    Judge *judge;
    const Failure *failure;
    const Culprit *culprit;
    char *ir;
    Case *one;
} Hearing;

static void free_record(gpointer data)
{
    Record *record = data;
    g_free(record->here);
    g_free(record->elsewhere);
    g_free(record);
}

Judge *judge_new(Compiler *compiler)
{
    Judge judge = {compiler, g_hash_table_new(g_str_hash, g_str_equal),
                   g_ptr_array_new_with_free_func((GDestroyNotify)catalogue_free),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_record)};
    return g_memdup2(&judge, sizeof judge);
}

void judge_free(Judge *judge)
{
    g_hash_table_unref(judge->catalogues);
    g_ptr_array_unref(judge->own_catalogues);
    g_hash_table_unref(judge->records);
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

G_GNUC_PRINTF(3, 4) static void rule(const Hearing *hearing, Verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    hearing->one->verdict = verdict;
    hearing->one->evidence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static void rule_needs(const Hearing *hearing, const Target *found)
{
    hearing->one->needs = needs_flags(&hearing->failure->target, found);
    g_autofree char *flags = text_shell_join(hearing->one->needs);
    rule(hearing, VERDICT_NEEDS_FEATURE, "The same IR compiles with `%s`.", flags);
}

static bool try_needs(const Hearing *hearing, NeedsEffort effort, Record *record)
{
    Target found;
    bool is_found = false;
    if (record && record->has_hint) {
        g_autoptr(Outcome) outcome =
            compiler_compile(hearing->judge->compiler, &record->hint, hearing->ir, 0);
        found = record->hint;
        is_found = outcome->kind == KIND_OK;
    }
    is_found = is_found ||
               needs_find(hearing->judge->compiler, &hearing->failure->target, hearing->ir, effort, &found);
    if (is_found) {
        rule_needs(hearing, &found);
    }
    if (is_found && record) {
        record->has_hint = true;
        record->hint = found;
    }
    return is_found;
}

static Record *find_record(const Hearing *hearing, const char *operation, bool *is_new)
{
    g_autofree char *flags = target_command_line(&hearing->failure->target);
    g_autofree char *key = g_strconcat(flags, " ", operation, NULL);
    Record *record = g_hash_table_lookup(hearing->judge->records, key);
    *is_new = !record;
    if (!record) {
        record = g_new0(Record, 1);
        g_hash_table_insert(hearing->judge->records, g_steal_pointer(&key), record);
    }
    return record;
}

/* The call with constants for its integer operands, or for its immediates. NULL if it has none. */
static Program *with_constants(const Program *program, const Backend *backend, bool changes_immediates,
                               int value)
{
    g_autoptr(Instruction) call =
        instruction_ref(BLOCK_INSTRUCTION(FUNCTION_BLOCK(PROGRAM_FUNCTION(program, 0), 0), 0));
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
    return has_changed ? edit_isolate(program, NULL, call, backend, true) : NULL;
}

/* Other calls of the intrinsic: on its other types, with constants, and with other immediates. */
static GPtrArray *other_calls(const Hearing *hearing, const Instruction *call, const Intrinsic *intrinsic)
{
    const Backend *backend = target_backend(&hearing->failure->target);
    GPtrArray *programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; intrinsic && i < MIN(intrinsic->forms->len, MAX_OTHER_FORMS); i++) {
        g_ptr_array_add(programs, form_program(intrinsic->forms->pdata[i], backend, NULL));
    }
    if (!programs->len) {
        g_ptr_array_add(programs, edit_isolate(hearing->failure->program, NULL, call, backend, true));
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

static const char *call_text(const Program *program)
{
    return BLOCK_INSTRUCTION(FUNCTION_BLOCK(PROGRAM_FUNCTION(program, 0), 0), 0)->text;
}

static bool until_one_compiles(const BatchResult *result, void *context)
{
    *(guint *)context = result->failure ? G_MAXUINT : result->index;
    return result->failure != NULL;
}

static char *call_that_compiles_here(const Hearing *hearing, const GPtrArray *programs)
{
    guint index = G_MAXUINT;
    batch_compile(
        &(BatchPlan){hearing->judge->compiler, &hearing->failure->target, 0, 1, until_one_compiles, &index},
        programs);
    return index < programs->len ? g_strdup(call_text(programs->pdata[index])) : NULL;
}

/* Some of NVPTX's intrinsics exist only with 64-bit pointers. */
static char *call_that_compiles_wider(const Hearing *hearing, const Program *program)
{
    Target wide = hearing->failure->target;
    int length = (int)strcspn(wide.triple, "-");
    g_autofree char *triple = g_strdup_printf("%.*s64%s", length, wide.triple, wide.triple + length);
    wide.triple = text_intern(triple);
    if (!machine_exists(hearing->judge->compiler, &wide)) {
        return NULL;
    }
    g_autofree char *ir = program_text(program);
    g_autoptr(Outcome) outcome = compiler_compile(hearing->judge->compiler, &wide, ir, 0);
    Target found;
    bool compiles =
        outcome->kind == KIND_OK || needs_find(hearing->judge->compiler, &wide, ir, NEEDS_USUAL, &found);
    return compiles ? g_strdup_printf("`%s` compiles for %s", call_text(program), triple) : NULL;
}

static char *call_that_compiles_elsewhere(const Hearing *hearing, const GPtrArray *programs)
{
    const Target *target = &hearing->failure->target;
    for (guint i = 0; i < programs->len; i++) {
        g_autofree char *ir = program_text(programs->pdata[i]);
        Target found;
        if (needs_find(hearing->judge->compiler, target, ir, i ? NEEDS_NEWEST : NEEDS_USUAL, &found)) {
            g_auto(GStrv) flags = needs_flags(target, &found);
            g_autofree char *line = text_shell_join(flags);
            return g_strdup_printf("`%s` compiles with `%s`", call_text(programs->pdata[i]), line);
        }
    }
    return call_that_compiles_wider(hearing, programs->pdata[0]);
}

static bool is_refusal(const Outcome *outcome)
{
    return outcome->kind == KIND_DIAGNOSTIC ||
           (outcome->kind == KIND_FATAL && outcome->is_refusal &&
            !text_matches(outcome->message, "^(?:unable to|Broken|Found \\d)"));
}

/* Where the intrinsic compiles, its vectors may still fail as arguments, which is another matter. */
static bool try_needs_in_memory(const Hearing *hearing, const Instruction *call)
{
    const Backend *backend = target_backend(&hearing->failure->target);
    if (backend->is_gpu || !strchr(call->text, '<')) {
        return false;
    }
    g_autoptr(Program) program = edit_isolate(hearing->failure->program, NULL, call, backend, true);
    edit_pass_in_memory(program, PROGRAM_FUNCTION(program, 0), backend);
    g_autofree char *ir = program_text(program);
    g_autoptr(Outcome) here = compiler_compile(hearing->judge->compiler, &hearing->failure->target, ir, 0);
    Target found;
    if (!kind_is_failure(here->kind) ||
        !needs_find(hearing->judge->compiler, &hearing->failure->target, ir, NEEDS_USUAL, &found)) {
        return false;
    }
    hearing->one->needs = needs_flags(&hearing->failure->target, &found);
    g_autofree char *flags = text_shell_join(hearing->one->needs);
    rule(hearing, VERDICT_NEEDS_FEATURE, "With its vectors in memory, the call compiles with `%s`.", flags);
    return true;
}

static void judge_target_intrinsic(const Hearing *hearing, const Instruction *call)
{
    bool is_new = false;
    Record *record = find_record(hearing, call->operation, &is_new);
    if (try_needs(hearing, record->here || record->has_looked_elsewhere ? NEEDS_NEWEST : NEEDS_USUAL,
                  record) ||
        try_needs_in_memory(hearing, call)) {
        return;
    }
    if (is_refusal(hearing->failure->outcome)) {
        rule(hearing, VERDICT_UNSUPPORTED,
             "The back end refuses it with a message of its own, on every CPU tried.");
        return;
    }
    const Intrinsic *intrinsic = find_intrinsic(hearing->judge, &hearing->failure->target, call->operation);
    if (!record->here && !record->has_looked_elsewhere) {
        g_autoptr(GPtrArray) programs = other_calls(hearing, call, intrinsic);
        record->here = call_that_compiles_here(hearing, programs);
        record->has_looked_elsewhere = !record->here;
        record->elsewhere = record->here ? NULL : call_that_compiles_elsewhere(hearing, programs);
    }
    if (record->here) {
        rule(hearing, VERDICT_UNSUPPORTED, "The intrinsic has no form for these operands, but `%s` compiles.",
             record->here);
    } else if (record->elsewhere) {
        rule(hearing, VERDICT_UNSUPPORTED, "The intrinsic has no form for these operands, but %s.",
             record->elsewhere);
    } else if (intrinsic && (intrinsic->reason || intrinsic->slot_count > 1)) {
        rule(hearing, VERDICT_UNSUPPORTED, "No call that was tried compiles, but %s.",
             intrinsic->reason ? intrinsic->reason : "its overloaded types allow too many to try them all");
    } else if (!is_new || !try_needs(hearing, NEEDS_EVERY, record)) {
        rule(hearing, VERDICT_BUG,
             "The intrinsic compiles with none of the CPUs, features, types and constants tried: a pattern "
             "is missing.");
    }
}

/* Such a flag has the back end use instructions that only a feature provides. */
static bool asks_for_feature(const Target *target)
{
    return target->flags && text_matches(target->flags, "^-(?:exception-model=|[a-z0-9]+-enable-)");
}

static bool is_gated(const Hearing *hearing)
{
    const Failure *failure = hearing->failure;
    const Instruction *instruction = hearing->culprit->instruction;
    /* Another CPU may have more registers, but the assembly was written for this one. */
    if (strstr(failure->outcome->message, "more registers than available")) {
        return false;
    }
    return target_backend(&failure->target)->extension_flag || asks_for_feature(&failure->target) ||
           text_matches(failure->outcome->message,
                        "(?i)\\brequires?\\b|introduced in|\\bon this\\b|subtarget|\\benabled?\\b") ||
           (instruction &&
            (instruction_is_atomic(instruction) || text_has_glob(gated_operations, instruction->operation)));
}

static bool needs_routine(const Hearing *hearing)
{
    const Outcome *outcome = hearing->failure->outcome;
    const Instruction *instruction = hearing->culprit->instruction;
    if (outcome->kind == KIND_NO_LIBCALL) {
        return true;
    }
    /* A target with a C library calls the routine, so there it is no excuse. */
    if (!target_backend(&hearing->failure->target)->is_gpu || !instruction) {
        return false;
    }
    const char *dot = strrchr(instruction->operation, '.');
    bool is_routine = text_has_word(routines, dot ? dot + 1 : instruction->operation) &&
                      (dot || instruction_is(instruction, "frem"));
    bool is_wide = text_matches(instruction->text, "\\bfp128\\b") ||
                   (text_matches(instruction->operation, "itofp|fpto[su]i|[su](?:div|rem)|atomic|cmpxchg") &&
                    text_matches(instruction->text, "\\bi(?:6[5-9]|[7-9]\\d|\\d{3})\\b"));
    bool is_data_movement =
        text_has_word("load store select freeze bitcast extractelement insertelement shufflevector call",
                      instruction->operation);
    /* "Do not know how to" is the type legalizer giving up before it would ask for a routine. */
    bool is_unhandled = strstr(outcome->message, "know how to") && !is_wide;
    return (is_routine || (is_wide && !is_data_movement)) && !is_unhandled && !is_refusal(outcome);
}

static const Instruction *find_target_intrinsic(const Failure *failure)
{
    for (Place at = {0}; program_next(failure->program, &at);) {
        if (target_owns_intrinsic(&failure->target, at.instruction->operation)) {
            return at.instruction;
        }
    }
    return NULL;
}

/* In a combination the intrinsic is on trial only if it fails alone too, or the message names it. */
static bool is_on_trial(const Hearing *hearing, const Instruction *call)
{
    const Failure *failure = hearing->failure;
    if (hearing->culprit->instruction == call || strstr(failure->outcome->message, call->operation)) {
        return true;
    }
    g_autoptr(Program) alone =
        edit_isolate(failure->program, NULL, call, target_backend(&failure->target), true);
    g_autoptr(Outcome) outcome = failure_compile(failure, &failure->target, alone, 0);
    return outcome->kind != KIND_OK;
}

void judge_case(Judge *judge, const Failure *failure, const Culprit *culprit, Case *one)
{
    g_autofree char *ir = program_text(failure->program);
    Hearing hearing = {judge, failure, culprit, ir, one};
    const Outcome *outcome = failure->outcome;
    const Instruction *call = find_target_intrinsic(failure);
    bool is_crash = outcome->kind >= KIND_ASSERTION && outcome->kind <= KIND_OUT_OF_MEMORY;
    bool is_new = false;
    g_autofree char *objection = langref_objection(failure->program);
    if (objection) {
        rule(&hearing, VERDICT_UNSUPPORTED, "%s", objection);
    } else if (outcome->kind == KIND_BAD_OUTPUT) {
        bool is_unknown_name = outcome_is_unknown_intrinsic(outcome);
        rule(&hearing, is_unknown_name ? VERDICT_UNSUPPORTED : VERDICT_BUG, "%s",
             is_unknown_name ? "The IR was written for another LLVM, or the name is misspelt."
                             : "Valid IR gives output that is not valid.");
    } else if (call && is_on_trial(&hearing, call)) {
        judge_target_intrinsic(&hearing, call);
    } else if (is_crash) {
        rule(&hearing, VERDICT_BUG, "Valid IR must not crash or hang a back end.");
    } else if (is_gated(&hearing) &&
               try_needs(&hearing, NEEDS_NEWEST, find_record(&hearing, outcome->signature, &is_new))) {
        return;
    } else if (needs_routine(&hearing)) {
        rule(&hearing, VERDICT_GAP, "It needs a runtime routine, which this target cannot call.");
    } else if (is_refusal(outcome)) {
        rule(&hearing, VERDICT_UNSUPPORTED, "The back end refuses it with a message of its own.");
    } else {
        rule(&hearing, VERDICT_BUG,
             "The IR is valid, needs no runtime routine%s, and the back end gives no clean diagnostic.",
             is_gated(&hearing) ? ", compiles with no other CPU or feature" : "");
    }
}
