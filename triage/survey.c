#include "triage/survey.h"

#include "codegen/machine.h"

#include <string.h>

Outcome *survey_attempt(Compiler *compiler, const Target *target, const char *ir)
{
    g_autoptr(GError) problem = NULL;
    if (!machine_validate(compiler, target, &problem)) {
        return outcome_new(KIND_INVALID, problem->message);
    }
    Outcome *outcome = compiler_compile(compiler, target, ir, COMPILE_FRESH);
    if (outcome->kind == KIND_BAD_OUTPUT && strstr(outcome->message, " is not an intrinsic of this LLVM")) {
        outcome->kind = KIND_INVALID;
    }
    return outcome;
}

bool survey_case(const GPtrArray *compilers, const Target *target, const char *ir, GPtrArray *results,
                 GError **error)
{
    for (guint i = 0; i < compilers->len; i++) {
        Compiler *compiler = compilers->pdata[i];
        g_autoptr(Outcome) outcome = survey_attempt(compiler, target, ir);
        if (!compiler_is_sound(compiler, error)) {
            return false;
        }
        versions_add(results, compiler_version(compiler), outcome->kind, outcome->message);
    }
    return true;
}
