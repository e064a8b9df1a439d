#include "triage/lower/verify.h"

#include "base/text.h"
#include "triage/lower/lower.h"

#include <string.h>

void cure_clear(Cure *cure)
{
    g_clear_pointer(&cure->detail, g_free);
    validation_clear(&cure->validation);
}

const char *cure_status_name(CureStatus status)
{
    static const char *const names[CURE_COUNT] = {"skipped", "removed", "no-expansion", "failed"};
    return names[status];
}

static char *expansions_of(const Lowering *lowering)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < json_array_size(lowering->replaced); i++) {
        const char *name = json_get_text(json_array_get(lowering->replaced, i), "expansion");
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) {
            g_ptr_array_add(names, (gpointer)name);
        }
    }
    return g_strjoinv(", ", (char **)names->pdata);
}

static Cure judge(const Lowering *lowering)
{
    const json_t *refusal = json_array_get(lowering->refused, 0);
    if (refusal) {
        return (Cure){json_object_get(refusal, "defect") ? CURE_FAILED : CURE_NO_EXPANSION,
                      g_strdup(json_get_text(refusal, "refusal"))};
    }
    if (json_array_size(lowering->requests) == 0) {
        return lowering->outcome->kind == KIND_OK
                   ? (Cure){CURE_SKIPPED, g_strdup("it does not fail every time")}
                   : (Cure){CURE_NO_EXPANSION, g_strdup("no expansion of its operations avoids the failure")};
    }
    if (lowering->outcome->kind != KIND_OK) {
        return (Cure){CURE_FAILED, g_strdup_printf("after lowering: %s", lowering->outcome->message)};
    }
    return (Cure){CURE_REMOVED, expansions_of(lowering)};
}

char *verify_foreign_type(const Target *target, const char *ir)
{
    static const char beyond_spirv[] = "(<(?!(?:2|3|4|8|16) x)\\d+ x [^>]+>|<\\d+ x ptr[^>]*>|"
                                       "\\b(?:bfloat|fp128|i6[5-9]|i[7-9]\\d|i\\d{3,})\\b)";
    return g_str_has_prefix(target->triple, "spirv") ? text_capture(ir, beyond_spirv) : NULL;
}

Cure verify_case(Compiler *compiler, const Case *one)
{
    g_autoptr(Outcome) before = compiler_compile(compiler, &one->target, one->ir, COMPILE_FRESH);
    if (!kind_is_failure(before->kind)) {
        return (Cure){CURE_SKIPPED,
                      g_strdup_printf("LLVM %s %s%s", compiler_version(compiler),
                                      before->kind == KIND_OK ? "compiles it as it is" : "cannot try it: ",
                                      before->message)};
    }
    g_autoptr(GBytes) module = g_bytes_new_static(one->ir, strlen(one->ir));
    g_autoptr(Lowering) lowering = lower_module(compiler, &one->target, module, NULL);
    Cure cure = judge(lowering);
    if (cure.status == CURE_REMOVED) {
        cure.validation = validate_module(compiler, &one->target, lowering->ir);
    }
    if (cure.validation.status == VALIDATION_REJECTED) {
        g_free(cure.detail);
        cure.status = CURE_FAILED;
        cure.detail =
            g_strdup_printf("%s rejects the output: %s", cure.validation.tool, cure.validation.message);
    }
    g_autofree char *foreign = cure.status == CURE_FAILED ? verify_foreign_type(&one->target, one->ir) : NULL;
    if (foreign) {
        g_free(cure.detail);
        cure.status = CURE_NO_EXPANSION;
        cure.detail = g_strdup_printf("the target has no type %s", foreign);
    }
    return cure;
}

/* One job, and no compilation. */
static bool may_have_expansion(Compiler *compiler, const Case *one, GBytes *module)
{
    if (!one->operation || target_owns_intrinsic(&one->target, one->operation)) {
        return !one->operation;
    }
    g_autoptr(json_t) request = json_pack("[{s:s}]", "operation", one->operation);
    g_autoptr(Lowering) forced = lower_forced(compiler, &one->target, module, request);
    return json_array_size(forced->replaced) > 0;
}

void verify_fill_fallback(Compiler *compiler, Case *one)
{
    g_autoptr(GBytes) module = g_bytes_new_static(one->ir, strlen(one->ir));
    /* Each try at a hang would cost the whole time limit. */
    if (one->is_flaky || one->kind == KIND_HANG || one->kind == KIND_OUT_OF_MEMORY ||
        !may_have_expansion(compiler, one, module)) {
        return;
    }
    g_autoptr(Lowering) lowering = lower_module(compiler, &one->target, module, NULL);
    g_auto(Cure) cure = judge(lowering);
    if (cure.status == CURE_REMOVED) {
        g_free(one->fallback);
        one->fallback = g_steal_pointer(&cure.detail);
    }
}
