#include "triage/check/diagnose.h"
#include "base/text.h"

#include "codegen/module.h"
#include "ir/edit.h"
#include "ir/simplify.h"
#include "triage/check/all_failures.h"
#include "triage/check/locate.h"
#include "triage/check/wrong_functions.h"
#include "triage/investigate.h"
#include "triage/oracle/oracle.h"
#include "values/subject.h"

static const ReduceOptions reduce_options = {.max_attempts = 2000};

typedef struct {
    Request request;
    Investigator *investigator;
    Locator *locator;
    GHashTable *by_text; /* from a failing program to its Diagnosis */
    GHashTable *by_case;
    GHashTable *placed; /* the set of a Diagnosis and a location */
    GPtrArray *diagnoses;
    char **remark;
} Checker;

/* Takes over `one`. */
static Diagnosis *admit(Checker *checker, Case *one)
{
    g_autofree char *flags = target_command_line(&one->target);
    g_autofree char *key = g_strdup_printf("%s %s %s %d", one->id, one->types, flags, one->verdict);
    Diagnosis *diagnosis = g_hash_table_lookup(checker->by_case, key);
    if (diagnosis) {
        case_free(one);
        return diagnosis;
    }
    diagnosis = diagnostics_add(checker->diagnoses, one);
    g_hash_table_insert(checker->by_case, g_steal_pointer(&key), diagnosis);
    return diagnosis;
}

/* An unrolled loop has one source line many times. */
static void place(Checker *checker, Diagnosis *diagnosis, const char *function,
                  const Instruction *instruction)
{
    g_autoptr(json_t) location = locator_find(checker->locator, function, instruction);
    g_autofree char *text = json_dumps(location, JSON_COMPACT);
    if (g_hash_table_add(checker->placed, g_strdup_printf("%p %s", (void *)diagnosis, text))) {
        json_array_append(diagnosis->locations, location);
    }
}

static Case *describe(Checker *checker, const Failure *seen)
{
    if (failure_lone_instruction(seen)) {
        Investigation investigation =
            investigate(checker->investigator, &seen->request, seen->program, seen->outcome);
        g_autoptr(json_t) copy = case_to_json(investigation.one);
        return case_from_json(copy);
    }
    /* The investigator would take two combinations with one message for the same. */
    g_autoptr(Failure) failure = failure_new(&seen->request, seen->program, seen->outcome);
    bool repeats = investigate_reduce(failure, reduce_options);
    return investigate_describe(investigator_judge(checker->investigator), failure, !repeats);
}

static void on_fault(const Fault *fault, void *context)
{
    Checker *checker = context;
    g_autoptr(Program) tidy = program_copy(fault->failure->program);
    edit_tidy_names(tidy);
    g_autofree char *text = program_text(tidy);
    Diagnosis *diagnosis = g_hash_table_lookup(checker->by_text, text);
    if (!diagnosis) {
        diagnosis = admit(checker, describe(checker, fault->failure));
        g_hash_table_insert(checker->by_text, g_steal_pointer(&text), diagnosis);
    }
    diagnosis->was_run_alone |= fault->was_run_alone;
    place(checker, diagnosis, fault->function, fault->instruction);
}

static void find_failures(Checker *checker, const Program *full, const Program *bare, const Outcome *outcome)
{
    if (!all_failures_find(&checker->request, bare, on_fault, checker)) {
        *checker->remark = g_strdup("one failure could not be taken out, so others may hide behind it");
    }
    /* What llc would print must be among them. It is not if the debug information is at fault, or if the
     * failure comes and goes. */
    bool is_listed = false;
    for (guint i = 0; i < checker->diagnoses->len; i++) {
        const Case *one = ((Diagnosis *)checker->diagnoses->pdata[i])->one;
        is_listed |= one->kind == outcome->kind && g_str_equal(one->signature, outcome->signature);
    }
    if (!is_listed) {
        g_autoptr(Failure) failure = failure_new(&checker->request, full, outcome);
        on_fault(&(Fault){failure, outcome->function}, checker);
    }
}

static Program *without_debug_information(Compiler *compiler, const Source *source, const Program *full)
{
    if (!scope_find(full->scope, "!llvm.dbg.cu") && !scope_find(full->scope, "!llvm.module.flags")) {
        return program_copy(full);
    }
    g_autoptr(json_t) arguments = json_pack("{s:b}", "strip", true);
    g_autoptr(GBytes) module = source_module(source);
    g_autoptr(Outcome) outcome =
        compiler_run(compiler, &source->target, module_read_job, arguments, module, 0);
    return outcome->kind == KIND_OK ? program_parse(outcome_text(outcome)) : program_copy(full);
}

/* Returns NULL, or for a module that compiles, why none of it can be run. */
static char *explain(Request request, const Source *source, const Outcome *outcome, GPtrArray *diagnoses,
                     char **remark)
{
    Compiler *compiler = request.compiler;

    request.flags = 0;
    g_autoptr(Program) full = program_parse(source->text);
    g_autoptr(Program) bare = without_debug_information(compiler, source, full);
    /* The search compiles the module many times, and how long a table is hardly ever matters. */
    if (outcome->kind != KIND_OK) {
        simplify_shorten_data(bare);
    }
    g_autoptr(Investigator) investigator = investigator_new(compiler, reduce_options);
    g_autoptr(Locator) locator = locator_new(compiler, source, full, bare);
    g_autoptr(GHashTable) by_text = text_table_new(NULL);
    g_autoptr(GHashTable) by_case = text_table_new(NULL);
    g_autoptr(GHashTable) placed = text_table_new(NULL);
    Checker checker = {request, investigator, locator, by_text, by_case, placed, diagnoses, remark};
    char *obstacle = NULL;
    if (outcome->kind == KIND_OK) {
        *remark = wrong_functions_find(&request, bare, on_fault, &checker, &obstacle);
    } else {
        find_failures(&checker, full, bare, outcome);
    }
    return obstacle;
}

GPtrArray *diagnose(const Request *request, const Source *source, char **remark, GError **error)
{
    g_autoptr(GPtrArray) diagnoses = diagnostics_new();
    g_autoptr(GBytes) module = source_module(source);
    /* Only what passes the other oracles is run, function by function. */
    Request others = *request;
    others.oracles &= ~oracle_bit(ORACLE_VALUES);
    g_autoptr(Outcome) outcome = oracle_ask_bytes(&others, module);
    bool runs = others.oracles != request->oracles;
    g_autofree char *obstacle = NULL;
    if (kind_is_failure(outcome->kind) || (outcome->kind == KIND_OK && runs)) {
        obstacle = explain(outcome->kind == KIND_OK ? *request : others, source, outcome, diagnoses, remark);
    }
    if (kind_is_failure(outcome->kind) && runs && !*remark) {
        *remark = g_strdup("nothing is run until these are mended");
    }
    if (!compiler_is_sound(request->compiler, error)) {
        return NULL;
    }
    if (outcome->kind == KIND_INVALID || obstacle) {
        bool is_unchecked = obstacle || oracle_gave_no_answer(outcome);
        g_set_error(error, TRIAGE_ERROR, is_unchecked ? ERROR_UNCHECKED : ERROR_FAILED, "%s: %s%s",
                    source->path, is_unchecked ? "compiles, but " : "",
                    obstacle ? obstacle : outcome->message);
        return NULL;
    }
    return g_steal_pointer(&diagnoses);
}
