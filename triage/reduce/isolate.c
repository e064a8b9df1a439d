#include "triage/reduce/isolate.h"

#include "base/text.h"
#include "generator/build/extract.h"
#include "triage/batch/batch.h"

#include <string.h>

enum {
    FAMILIAR = 3, /* successes after which an operation is above suspicion */
};

typedef struct {
    const Function *function;
    const Instruction *instruction;
    int suspicion;
} Suspect;

typedef struct {
    Failure *failure;
    const GPtrArray *programs;
    bool takes_any_objection;
    bool is_found;
} Search;

static bool is_exotic(const Type *type)
{
    return type->scalar->bits >= 100 || type->scalar == type_of("bfloat");
}

static int suspicion_of(const Instruction *instruction, const Outcome *outcome)
{
    const char *last_word = strrchr(instruction->operation, '.');
    g_autofree char *message = g_ascii_strdown(outcome->signature, -1);
    bool is_named = strstr(message, last_word ? last_word + 1 : instruction->opcode) != NULL;
    bool is_rare = instruction->callee || instruction_is_atomic(instruction) ||
                   text_has_word("frem alloca addrspacecast", instruction->opcode);
    return 8 * is_named + 4 * instruction_has_type(instruction, is_exotic) + 2 * is_rare +
           instruction_has_type(instruction, type_is_vector);
}

static int compare_suspects(const void *a, const void *b)
{
    return ((const Suspect *)b)->suspicion - ((const Suspect *)a)->suspicion;
}

static GArray *list_suspects(const Failure *failure, const Steering *steering)
{
    GArray *suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    g_autoptr(GHashTable) shapes = text_table_new(NULL);
    /* An operation may have been right often, and be wrong on these. */
    bool needs_inputs = failure->outcome->kind == KIND_WRONG_CODE;
    const char *named = program_find_function(failure->program, failure->outcome->function)
                            ? failure->outcome->function
                            : NULL;
    for (Place at = {0}; program_next(failure->program, &at);) {
        unsigned familiarity = steering_familiarity(steering, at.instruction);
        if ((!named || g_str_equal(named, at.function->name)) && instruction_stands_alone(at.instruction) &&
            (needs_inputs ? !text_has_word("load store getelementptr alloca call", at.instruction->operation)
                          : familiarity < FAMILIAR || outcome_is_broken_ir(failure->outcome)) &&
            g_hash_table_add(shapes, instruction_shape(at.instruction))) {
            Suspect suspect = {at.function, at.instruction,
                               suspicion_of(at.instruction, failure->outcome) -
                                   3 * (int)MIN(familiarity, FAMILIAR)};
            g_array_append_val(suspects, suspect);
        }
    }
    g_array_sort(suspects, compare_suspects);
    return suspects;
}

static bool on_result(const BatchResult *result, void *context)
{
    Search *search = context;
    Failure *failure = search->failure;
    search->is_found =
        result->failure && (outcome_same(result->failure, failure->outcome) ||
                            (search->takes_any_objection && outcome_is_broken_ir(result->failure)));
    if (search->is_found) {
        program_free(failure->program);
        failure->program = program_copy(search->programs->pdata[result->index]);
        outcome_free(failure->outcome);
        failure->outcome = outcome_copy(result->failure);
    }
    return !search->is_found;
}

bool isolate_culprit(Failure *failure, const Steering *steering)
{
    g_autoptr(GArray) suspects = list_suspects(failure, steering);
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (guint i = 0; i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        g_ptr_array_add(programs,
                        extract_instruction(failure->program, suspect->function, suspect->instruction,
                                            target_backend(&failure->request.target), false));
    }
    /* The verifier objects to whatever uses a broken value, and alone the operation has another user. */
    Search search = {failure, programs, steering && outcome_is_broken_ir(failure->outcome)};
    /* The callback replaces the outcome that the witness is part of. */
    Request request = failure_request(failure);
    g_autoptr(json_t) witness = json_incref((json_t *)request.witness);
    batch_compile(&(BatchPlan){request, 8, on_result, &search}, programs);
    return search.is_found;
}
