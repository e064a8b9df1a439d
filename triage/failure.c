#include "triage/failure.h"

#include "base/text.h"
#include "ir/edit.h"
#include "ir/syntax.h"

Failure *failure_new(Compiler *compiler, const Target *target, const Program *program, const Outcome *outcome)
{
    return g_memdup2(&(Failure){compiler, *target, program_copy(program), outcome_copy(outcome)},
                     sizeof(Failure));
}

void failure_free(Failure *failure)
{
    if (failure) {
        program_free(failure->program);
        outcome_free(failure->outcome);
        g_free(failure);
    }
}

Outcome *failure_compile(const Failure *failure, const Target *target, const Program *program,
                         CompileFlags flags)
{
    g_autofree char *text = program_text(program);
    return compiler_compile(failure->compiler, target, text, flags);
}

bool failure_try(Failure *failure, const Target *target, const Program *candidate, CompileFlags flags)
{
    g_autoptr(Outcome) outcome = failure_compile(failure, target, candidate, flags);
    if (!outcome_same(outcome, failure->outcome)) {
        return false;
    }
    Failure old = *failure;
    *failure = (Failure){old.compiler, *target, program_copy(candidate), g_steal_pointer(&outcome)};
    program_free(old.program);
    outcome_free(old.outcome);
    return true;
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
    bool stores_result =
        count == 3 && edit_is_kernel(function) && target_backend(&failure->target)->has_only_kernels &&
        BLOCK_INSTRUCTION(block, 0)->name && instruction_is(BLOCK_INSTRUCTION(block, 1), "store");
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
        if (!instruction_is_terminator(at.instruction) || strchr(at.instruction->text, '@')) {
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

static const Function *failing_function(const Failure *failure)
{
    const GPtrArray *functions = failure->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (functions->len == 1 || g_strcmp0(function->name, failure->outcome->function) == 0) {
            return function;
        }
    }
    return NULL;
}

void failure_hoist_attributes(Failure *failure)
{
    const Function *function = failing_function(failure);
    g_autofree char *group_name = function ? text_capture(function->suffix, "(#\\d+)") : NULL;
    const Entity *group = scope_find(failure->program->scope, group_name);
    g_autofree char *cpu = group ? text_capture(group->text, "\"target-cpu\"=\"([^\"]+)\"") : NULL;
    g_autofree char *own = group ? text_capture(group->text, "\"target-features\"=\"([^\"]+)\"") : NULL;
    if (!cpu && !own) {
        return;
    }
    Target target = failure->target;
    g_autoptr(Program) bare = program_copy(failure->program);
    edit_drop_cpu_attributes(bare);
    if (target_backend(&target)->has_one_subtarget) {
        failure_try(failure, &target, bare, 0);
        return;
    }
    bool has_both = own && target.features && *target.features && !g_str_equal(own, target.features);
    g_autofree char *features =
        has_both ? g_strjoin(",", own, target.features, NULL) : g_strdup(own ? own : target.features);
    target.cpu = cpu ? text_intern(cpu) : target.cpu;
    target.features = text_intern(features);
    failure_try(failure, &target, bare, 0);
}
