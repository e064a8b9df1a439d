#include "triage/check/diagnose.h"

#include "codegen/module.h"
#include "codegen/validate.h"
#include "generator/build/extract.h"
#include "triage/check/all_failures.h"
#include "triage/check/locate.h"
#include "triage/investigate.h"
#include "triage/reduce/passes.h"

#include <string.h>

static const ReduceOptions reduce_options = {.max_attempts = 2000};

typedef struct {
    Compiler *compiler;
    const Target *target;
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
            investigate(checker->investigator, &seen->target, seen->program, seen->outcome);
        g_autoptr(json_t) copy = case_to_json(investigation.one);
        return case_from_json(copy);
    }
    /* The investigator would take two combinations with one message for the same. */
    g_autoptr(Failure) failure = failure_new(seen->compiler, &seen->target, seen->program, seen->outcome);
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
    place(checker, diagnosis, fault->function, fault->instruction);
}

static void find_failures(Checker *checker, const Program *full, const Program *bare, const Outcome *outcome)
{
    if (!all_failures_find(checker->compiler, checker->target, bare, on_fault, checker)) {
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
        g_autoptr(Failure) failure = failure_new(checker->compiler, checker->target, full, outcome);
        on_fault(&(Fault){failure, outcome->function}, checker);
    }
}

static Outcome *rejection_of(const Validation *validation)
{
    g_autofree char *message =
        g_strdup_printf("%s rejects the output: %s", validation->tool, validation->message);
    return outcome_new(KIND_BAD_OUTPUT, message);
}

static Diagnosis *admit_rejection(Checker *checker, const Program *program, const Outcome *rejection)
{
    g_autoptr(Failure) failure = failure_new(checker->compiler, checker->target, program, rejection);
    return admit(checker, investigate_describe(investigator_judge(checker->investigator), failure, false));
}

static Diagnosis *validate_alone(Checker *checker, const Program *bare, const Place *at,
                                 const Outcome *rejection)
{
    g_autoptr(Program) alone =
        extract_instruction(bare, at->function, at->instruction, target_backend(checker->target), false);
    g_autofree char *text = program_text(alone);
    g_auto(Validation) validation = validate_module(checker->compiler, checker->target, text);
    g_autoptr(Outcome) own = validation.status == VALIDATION_REJECTED ? rejection_of(&validation) : NULL;
    return own && outcome_same(own, rejection) ? admit_rejection(checker, alone, own) : NULL;
}

/* Blames the operations that are rejected alone with the same words, or else the module. */
static void find_rejections(Checker *checker, const Program *full, const Program *bare,
                            const Outcome *rejection)
{
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Place at = {0}; program_next(bare, &at);) {
        g_autofree char *shape = instruction_shape(at.instruction);
        if (instruction_stands_alone(at.instruction) && !g_hash_table_contains(shapes, shape)) {
            g_hash_table_insert(shapes, g_strdup(shape), validate_alone(checker, bare, &at, rejection));
        }
        Diagnosis *diagnosis = g_hash_table_lookup(shapes, shape);
        if (diagnosis) {
            place(checker, diagnosis, at.function->name, at.instruction);
        }
    }
    if (!checker->diagnoses->len) {
        place(checker, admit_rejection(checker, full, rejection), NULL, NULL);
    }
}

static Program *without_debug_information(Compiler *compiler, const Source *source, const Program *full)
{
    if (!strstr(source->text, "!DI")) {
        return program_copy(full);
    }
    g_autoptr(json_t) arguments = json_pack("{s:b}", "strip", true);
    g_autoptr(GBytes) module = source_module(source);
    g_autoptr(Outcome) outcome =
        compiler_run(compiler, &source->target, module_read_job, arguments, module, 0);
    return outcome->kind == KIND_OK ? program_parse(outcome_text(outcome)) : program_copy(full);
}

static void explain(Compiler *compiler, const Source *source, const Outcome *outcome, bool is_rejection,
                    GPtrArray *diagnoses, char **remark)
{
    g_autoptr(Program) full = program_parse(source->text);
    g_autoptr(Program) bare = without_debug_information(compiler, source, full);
    edit_shorten_data(bare, LONG_DATA_BYTES);
    g_autoptr(Investigator) investigator = investigator_new(compiler, reduce_options);
    g_autoptr(Locator) locator = locator_new(compiler, source, full, bare);
    g_autoptr(GHashTable) by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_case = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) placed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Checker checker = {compiler, &source->target, investigator, locator, by_text,
                       by_case,  placed,          diagnoses,    remark};
    (is_rejection ? find_rejections : find_failures)(&checker, full, bare, outcome);
}

static bool validate(Compiler *compiler, const Source *source, GPtrArray *diagnoses, char **remark,
                     GError **error)
{
    g_auto(Validation) validation = validate_module(compiler, &source->target, source->text);
    if (validation.status == VALIDATION_REJECTED) {
        g_autoptr(Outcome) rejection = rejection_of(&validation);
        explain(compiler, source, rejection, true, diagnoses, remark);
    } else if (validation.status != VALIDATION_PASSED) {
        return validation.tool ? error_set(error, "%s: compiles, but %s could not validate it: %s",
                                           source->path, validation.tool, validation.message)
                               : error_set(error, "%s: compiles, but %s has no validator", source->path,
                                           source->target.name);
    }
    return true;
}

GPtrArray *diagnose(Compiler *compiler, const Source *source, bool validates, char **remark, GError **error)
{
    g_autoptr(GPtrArray) diagnoses = diagnostics_new();
    Limits limits = compiler_limits(compiler);
    compiler_set_limits(compiler, source_limits(source, limits));
    g_autoptr(GBytes) module = source_module(source);
    g_autoptr(Outcome) outcome =
        compiler_run(compiler, &source->target, module_compile_job, NULL, module, COMPILE_FRESH);
    bool ok = true;
    if (kind_is_failure(outcome->kind)) {
        explain(compiler, source, outcome, false, diagnoses, remark);
    } else if (validates && outcome->kind == KIND_OK) {
        ok = validate(compiler, source, diagnoses, remark, error);
        if (!ok) {
            (*error)->code = ERROR_UNCHECKED;
        }
    }
    compiler_set_limits(compiler, limits);
    ok = ok && compiler_is_sound(compiler, error) &&
         (outcome->kind != KIND_INVALID || error_set(error, "%s: %s", source->path, outcome->message));
    return ok ? g_steal_pointer(&diagnoses) : NULL;
}
