#include "triage/failure.h"

#include "base/text.h"
#include "ir/attributes.h"
#include "ir/edit.h"
#include "ir/simplify.h"
#include "ir/syntax.h"
#include "triage/versions/contrast.h"
#include "values/subject.h"

Failure *failure_new(const Request *request, const Program *program, const Outcome *outcome)
{
    Failure failure = {*request, program_copy(program), outcome_copy(outcome)};
    failure.request.flags = 0;
    failure.request.witness = NULL;
    failure.request.oracles = oracle_bit(outcome->oracle);
    return g_memdup2(&failure, sizeof failure);
}

void failure_free(Failure *failure)
{
    if (failure) {
        program_free(failure->program);
        outcome_free(failure->outcome);
        g_free(failure);
    }
}

Request failure_request(const Failure *failure)
{
    Request request = failure->request;
    request.witness = failure->outcome ? failure->outcome->witness : request.witness;
    return request;
}

Outcome *failure_ask(const Failure *failure, const Program *program, CompileFlags flags)
{
    g_autofree char *text = program_text(program);
    Request request = failure_request(failure);
    request.flags = flags;
    return oracle_ask(&request, text);
}

bool failure_is_own(const Failure *failure)
{
    Request request = failure_request(failure);
    g_autofree char *text = request.contrast ? program_text(failure->program) : NULL;
    return contrast_passes(&request, text);
}

/* By chance all the inputs that showed wrong code may have had a denormal or a NaN, and a smaller case has
 * others. */
static bool is_plainer(const Outcome *outcome, const Outcome *before)
{
    return before->kind == KIND_WRONG_CODE && wrong_is_of_values(before->signature) &&
           outcome->kind == KIND_WRONG_CODE && g_str_equal(outcome->signature, WRONG_RESULT);
}

bool failure_try_with(Failure *failure, Request request, const Program *candidate)
{
    g_autoptr(Outcome) outcome =
        failure_ask(&(Failure){request, NULL, failure->outcome}, candidate, request.flags);
    if (!(outcome_same(outcome, failure->outcome) || is_plainer(outcome, failure->outcome)) ||
        !failure_is_own(&(Failure){request, (Program *)candidate, outcome})) {
        return false;
    }
    Failure old = *failure;
    failure->request.target = request.target;
    failure->program = program_copy(candidate);
    failure->outcome = g_steal_pointer(&outcome);
    program_free(old.program);
    outcome_free(old.outcome);
    return true;
}

bool failure_try(Failure *failure, const Program *candidate, CompileFlags flags)
{
    Request request = failure->request;
    request.flags = flags;
    return failure_try_with(failure, request, candidate);
}

const Instruction *failure_lone_instruction(const Failure *failure)
{
    const Program *program = failure->program;
    const Function *function = program->functions->len == 1 ? PROGRAM_FUNCTION(program, 0) : NULL;
    if (!function || function->blocks->len != 1) {
        return NULL;
    }
    const Block *block = FUNCTION_BLOCK(function, 0);
    guint count = block->instructions->len;
    bool stores_result = count == 3 && edit_is_kernel(function) &&
                         target_backend(&failure->request.target)->has_only_kernels &&
                         BLOCK_INSTRUCTION(block, 0)->name &&
                         instruction_is(BLOCK_INSTRUCTION(block, 1), "store");
    return count == 2 || stores_result ? BLOCK_INSTRUCTION(block, 0) : NULL;
}

static bool is_mentioned(const Program *program, const Entity *global)
{
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *other = program->entities->pdata[i];
        if (other != global && other->kind == ENTITY_GLOBAL && syntax_mentions(other->text, global->name)) {
            return true;
        }
    }
    return false;
}

const Entity *failure_lone_global(const Failure *failure)
{
    const Program *program = failure->program;
    for (Place at = {0}; program_next(program, &at);) {
        if (!instruction_is_terminator(at.instruction) || syntax_mentions_global(at.instruction->text)) {
            return NULL;
        }
    }
    const Entity *found = NULL;
    for (guint i = 0; i < program->entities->len; i++) {
        const Entity *entity = program->entities->pdata[i];
        if (entity->kind == ENTITY_GLOBAL && !is_mentioned(program, entity)) {
            return entity;
        }
        found = entity->kind == ENTITY_GLOBAL ? entity : found;
    }
    return found;
}

void failure_hoist_attributes(Failure *failure)
{
    const Program *program = failure->program;
    const Function *function = program->functions->len == 1
                                   ? PROGRAM_FUNCTION(program, 0)
                                   : program_find_function(program, failure->outcome->function);
    const char *cpu = function ? attributes_find(program->scope, function->suffix, "target-cpu") : NULL;
    const char *own = function ? attributes_find(program->scope, function->suffix, "target-features") : NULL;
    if (!cpu && !own) {
        return;
    }
    Request request = failure->request;
    target_apply_attributes(&request.target, cpu, own);
    g_autoptr(Program) bare = program_copy(program);
    simplify_drop_cpu_attributes(bare);
    failure_try_with(failure, request, bare);
}
