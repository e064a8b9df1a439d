#include "triage/lower/verify.h"

#include "base/text.h"
#include "ir/program.h"
#include "triage/lower/lower.h"

#include <string.h>

void cure_clear(Cure *cure)
{
    g_clear_pointer(&cure->detail, g_free);
    g_clear_pointer(&cure->validation, g_free);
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

static bool is_foreign(const Type *type)
{
    bool is_odd_vector = type_is_vector(type) && (type->scalar->kind == TYPE_POINTER || type->count < 2 ||
                                                  (type->count > 4 && type->count != 8 && type->count != 16));
    return is_odd_vector || type->scalar->bits > 64 || type->scalar == type_of("bfloat");
}

const Type *verify_foreign_type(const Target *target, const char *ir)
{
    g_autoptr(Program) program = program_parse(ir);
    const Type *found = NULL;
    for (Place at = {0}; target_backend(target)->has_few_types && !found && program_next(program, &at);) {
        found = instruction_find_type(at.instruction, is_foreign);
    }
    return found;
}

Cure verify_case(Compiler *compiler, const Case *one)
{
    Request request = oracle_request_for(compiler, one);
    Request fresh = request;
    fresh.flags = COMPILE_FRESH;
    g_autoptr(Outcome) before = oracle_ask(&fresh, one->ir);
    if (!kind_is_failure(before->kind)) {
        return (Cure){CURE_SKIPPED,
                      g_strdup_printf("LLVM %s %s%s", compiler_version(compiler),
                                      before->kind == KIND_OK ? "compiles it as it is" : "cannot try it: ",
                                      before->message)};
    }
    g_autoptr(GBytes) module = g_bytes_new_static(one->ir, strlen(one->ir));
    g_autoptr(Lowering) lowering = lower_module(&request, module, NULL);
    Cure cure = judge(lowering);
    const char *tool = target_backend(&one->target)->validator;
    fresh.oracles = oracle_bit("validator");
    g_autoptr(Outcome) validated =
        cure.status == CURE_REMOVED && tool ? oracle_ask(&fresh, lowering->ir) : NULL;
    if (validated && kind_is_failure(validated->kind)) {
        g_free(cure.detail);
        cure = (Cure){CURE_FAILED, g_strdup(validated->message)};
    } else if (validated) {
        cure.validation = validated->kind == KIND_OK
                              ? g_strconcat("passes ", tool, NULL)
                              : text_replace(validated->message, "could not validate it", "skipped");
    }
    const Type *foreign = cure.status == CURE_FAILED ? verify_foreign_type(&one->target, one->ir) : NULL;
    if (foreign) {
        g_free(cure.detail);
        cure.status = CURE_NO_EXPANSION;
        cure.detail = g_strdup_printf("the target has no type %s", foreign->text);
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

void verify_fill_fallback(const Request *request, Case *one)
{
    g_autoptr(GBytes) module = g_bytes_new_static(one->ir, strlen(one->ir));
    /* Each try at a hang would cost the whole time limit. */
    if (one->is_flaky || one->kind == KIND_HANG || one->kind == KIND_OUT_OF_MEMORY ||
        !may_have_expansion(request->compiler, one, module)) {
        return;
    }
    g_autoptr(Lowering) lowering = lower_module(request, module, NULL);
    g_auto(Cure) cure = judge(lowering);
    if (cure.status == CURE_REMOVED) {
        g_free(one->fallback);
        one->fallback = g_steal_pointer(&cure.detail);
    }
}
