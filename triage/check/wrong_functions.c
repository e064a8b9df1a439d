#include "triage/check/wrong_functions.h"

#include "base/text.h"
#include "generator/build/extract.h"
#include "ir/edit.h"
#include "triage/oracle/values.h"
#include "triage/reduce/reduce.h"
#include "values/compare.h"

enum {
    MAX_ATTEMPTS = 600,
    MAX_NAMED = 12, /* of the functions that were not run */
};

typedef struct {
    const Request *request;
    const Program *module;
    FaultCallback callback;
    void *context;
    GHashTable *unrun; /* the set of Function */
    guint run;
    char *first_reason;
    GString *notes;       /* a line for each of those */
    const char *executor; /* that ran something */
} Search;

/* Puts definitions in the place of the declarations of the module's own functions, as far as they are called.
 */
static void add_function(Program *unit, const Program *module, const Function *function)
{
    g_autoptr(GString) text = g_string_new(NULL);
    function_print(function, text);
    program_add_copy(unit, function);
    edit_import(unit, module, text->str);
    for (guint i = 0; i < unit->entities->len; i++) {
        const Function *callee = program_find_function(module, ((Entity *)unit->entities->pdata[i])->name);
        if (callee) {
            program_remove_entity(unit, i);
            if (!program_find_function(unit, callee->name)) {
                add_function(unit, module, callee);
            }
            i = G_MAXUINT;
        }
    }
}

/* The reducer keeps names, so the last operation that is left has its namesake in the module. */
static Fault locate(const Search *search, const Failure *reduced, const char *function)
{
    Fault fault = {reduced, function};
    for (Place kept = {0}; program_next(reduced->program, &kept);) {
        bool moves = text_has_word("load getelementptr", kept.instruction->opcode) && fault.instruction;
        for (Place at = {0}; kept.instruction->name && !moves && program_next(search->module, &at);) {
            if (at.function->name == kept.function->name &&
                !g_strcmp0(at.instruction->name, kept.instruction->name)) {
                fault = (Fault){reduced, at.function->name, at.instruction};
            }
        }
    }
    return fault;
}

static void note_executor(Search *search, const Outcome *outcome)
{
    if (outcome->kind == KIND_OK || outcome->kind == KIND_WRONG_CODE) {
        search->executor = text_intern(json_get_text(outcome->result, "executor"));
    }
}

static void run_functions(Search *search)
{
    const Program *module = search->module;
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < module->functions->len; i++) {
        g_ptr_array_add(units, program_new());
        add_function(units->pdata[i], module, PROGRAM_FUNCTION(module, i));
    }
    g_autoptr(GPtrArray) outcomes = values_examine_each(search->request, units, 0);
    for (guint i = 0; i < units->len; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        Function *function = PROGRAM_FUNCTION(module, i);
        note_executor(search, outcome);
        if (outcome->kind == KIND_WRONG_CODE) {
            g_autoptr(Failure) failure = failure_new(search->request, units->pdata[i], outcome);
            failure_hoist_attributes(failure);
            reduce(failure, (ReduceOptions){MAX_ATTEMPTS});
            Fault fault = locate(search, failure, function->name);
            search->callback(&fault, search->context);
        } else if (outcome->kind != KIND_OK) {
            g_hash_table_add(search->unrun, function);
            if (g_hash_table_size(search->unrun) <= MAX_NAMED) {
                g_string_append_printf(search->notes, "%s was not run: %s\n", function->name,
                                       outcome->message);
            }
            search->first_reason = search->first_reason ? search->first_reason : g_strdup(outcome->message);
        }
    }
    search->run = units->len - g_hash_table_size(search->unrun);
}

/* Returns how many distinct operations were run. */
static guint run_operations(Search *search)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    g_autoptr(GHashTable) positions = text_table_new(NULL);      /* by text, counting from 1 */
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* likewise, by Instruction */
    for (Place at = {0}; program_next(search->module, &at);) {
        if (!g_hash_table_contains(search->unrun, at.function) || !instruction_stands_alone(at.instruction) ||
            !at.instruction->name || !compare_knows_operation(at.instruction->operation)) {
            continue;
        }
        g_autoptr(Program) alone = extract_instruction(search->module, at.function, at.instruction,
                                                       target_backend(&search->request->target), true);
        g_autofree char *text = program_text(alone);
        if (!g_hash_table_contains(positions, text)) {
            g_ptr_array_add(programs, g_steal_pointer(&alone));
            g_hash_table_insert(positions, g_strdup(text), GUINT_TO_POINTER(programs->len));
        }
        g_hash_table_insert(places, at.instruction, g_hash_table_lookup(positions, text));
    }
    g_autoptr(GPtrArray) outcomes = values_examine_each(search->request, programs, 0);
    for (Place at = {0}; program_next(search->module, &at);) {
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(places, at.instruction));
        if (position && ((Outcome *)outcomes->pdata[position - 1])->kind == KIND_WRONG_CODE) {
            g_autoptr(Failure) failure =
                failure_new(search->request, programs->pdata[position - 1], outcomes->pdata[position - 1]);
            search->callback(&(Fault){failure, at.function->name, at.instruction, true}, search->context);
        }
    }
    guint run = 0;
    for (guint i = 0; i < outcomes->len; i++) {
        note_executor(search, outcomes->pdata[i]);
        run += ((Outcome *)outcomes->pdata[i])->kind == KIND_OK ||
               ((Outcome *)outcomes->pdata[i])->kind == KIND_WRONG_CODE;
    }
    return run;
}

char *wrong_functions_find(const Request *request, const Program *module, FaultCallback callback,
                           void *context, char **obstacle)
{
    g_autoptr(GHashTable) unrun = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) notes = g_string_new(NULL);
    Search search = {request, module, callback, context, unrun, .notes = notes};
    run_functions(&search);
    g_autofree char *reason = search.first_reason;
    guint operations = reason ? run_operations(&search) : 0;
    if (!search.run && !operations) {
        *obstacle = g_strconcat("nothing in it can be run: ", reason ? reason : "it has no function", NULL);
        return NULL;
    }
    g_string_append_printf(notes, "ran %u of %u function%s on %s", search.run, module->functions->len,
                           module->functions->len == 1 ? "" : "s", search.executor);
    if (operations) {
        g_string_append_printf(notes, ", and %u of the others' operations alone", operations);
    }
    return g_strdup(notes->str);
}
