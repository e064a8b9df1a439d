#include "fallback/effects.h"

#include "fallback/platform.h"

#include <string.h>

enum {
    MAX_DERIVATIONS = 16
};

/* The pointer that x is an offset or a cast of, or NULL. */
static Value derived_from(Value x)
{
    LLVMOpcode opcode = LLVMIsAConstantExpr(x) ? LLVMGetConstOpcode(x) : LLVMGetInstructionOpcode(x);
    bool derives = opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast;
    return derives ? LLVMGetOperand(x, 0) : NULL;
}

bool effects_is_constant(Emitter *e, Value address)
{
    for (unsigned i = 0; address && i < MAX_DERIVATIONS; i++, address = derived_from(address)) {
        if ((LLVMIsAGlobalVariable(address) && LLVMIsGlobalConstant(address)) ||
            platform_is_read_only(e, LLVMGetPointerAddressSpace(scalar_of(type_of(address))))) {
            return true;
        }
    }
    return false;
}

static bool remove_promises_at(Value x, LLVMAttributeIndex index)
{
    static const char *const promises[] = {"memory", "readonly", "writeonly", "initializes"};
    bool is_function = LLVMIsAFunction(x);
    bool removed = false;
    for (size_t i = 0; i < COUNT(promises); i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(promises[i], strlen(promises[i]));
        if (kind &&
            (is_function ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute)(x, index, kind)) {
            (is_function ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(x, index, kind);
            removed = true;
        }
    }
    return removed;
}

static bool remove_promises(Value function_or_call, unsigned parameter_count)
{
    bool removed = remove_promises_at(function_or_call, LLVMAttributeFunctionIndex);
    for (unsigned i = 1; i <= parameter_count; i++) {
        removed |= remove_promises_at(function_or_call, i);
    }
    return removed;
}

/* A caller's promises were inferred from its callee's, so where there is none, the search ends. */
void effects_allow_both(Value function)
{
    if (!remove_promises(function, LLVMCountParams(function))) {
        return;
    }
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        Value user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) {
            remove_promises(user, LLVMGetNumArgOperands(user));
            effects_allow_both(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
        }
    }
}
