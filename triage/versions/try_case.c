#include "triage/versions/try_case.h"

#include "base/text.h"
#include "codegen/target/machine.h"

#include <string.h>

/* The built-in profiles ask for a current PTX, which would rule out every older LLVM. */
static Target with_known_ptx(Compiler *compiler, const Target *wanted)
{
    Target target = *wanted;
    g_autofree char *ptx = target.features ? text_capture(target.features, "\\+(ptx\\d+)") : NULL;
    g_auto(GStrv) features = ptx ? machine_features(compiler, &target) : NULL;
    const char *newest = NULL;
    for (char **feature = features; feature && *feature; feature++) {
        newest = text_matches(*feature, "^ptx\\d+$") ? *feature : newest;
    }
    if (newest && strverscmp(newest, ptx) < 0) {
        g_autofree char *older = text_replace(target.features, "(?<=\\+)ptx\\d+", newest);
        target.features = text_intern(older);
    }
    return target;
}

static Outcome *try_with(Request request, const Case *one)
{
    Compiler *compiler = request.compiler;
    request.target = with_known_ptx(compiler, &one->target);
    request.flags = COMPILE_FRESH;
    g_autoptr(GError) problem = NULL;
    if (!machine_validate(compiler, &request.target, &problem)) {
        return outcome_new(KIND_INVALID, problem->message);
    }
    Outcome *outcome = oracle_ask(&request, one->ir);
    if (outcome->kind == KIND_OK && one->target.lacks_flags) {
        outcome_free(outcome);
        return outcome_new(KIND_INVALID, "it compiles, but without the flags that were left out");
    }
    if (outcome_is_unknown_intrinsic(outcome)) {
        outcome->kind = KIND_INVALID;
    }
    return outcome;
}

Outcome *try_case(Compiler *compiler, const Case *one)
{
    return try_with(oracle_request_for(compiler, one), one);
}

Outcome *try_case_soon(Compiler *compiler, const Case *one)
{
    Outcome *outcome = try_with(request_hurried(oracle_request_for(compiler, one)), one);
    if (outcome->kind == KIND_HANG && one->kind != KIND_HANG) {
        outcome->kind = KIND_INVALID;
    }
    return outcome;
}

bool try_case_on_each(const GPtrArray *compilers, const Case *one, GPtrArray *results, GError **error)
{
    for (guint i = 0; i < compilers->len; i++) {
        Compiler *compiler = compilers->pdata[i];
        g_autoptr(Outcome) outcome = try_case(compiler, one);
        if (!compiler_is_sound(compiler, error)) {
            return false;
        }
        versions_add(results, compiler_version(compiler), outcome->kind, outcome->message);
    }
    return true;
}
