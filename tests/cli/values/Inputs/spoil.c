/* A fallback library that is slightly wrong: the real one, and then a change to the first result. It adds
 * ERROR to that result's bits, only for the operand whose bits are INPUT if that is defined. */
#include <dlfcn.h>
#include <isel_fallback.h>
#include <llvm-c/Core.h>

static LLVMValueRef first_of(LLVMModuleRef module, LLVMOpcode opcode)
{
    LLVMValueRef instruction =
        LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetNamedFunction(module, "kernel")));
    while (LLVMGetInstructionOpcode(instruction) != opcode) {
        instruction = LLVMGetNextInstruction(instruction);
    }
    return instruction;
}

IselFallbackReport *isel_fallback_expand(LLVMModuleRef module, const IselFallbackRequest *requests,
                                         size_t count)
{
    __typeof__(isel_fallback_expand) *real = dlsym(RTLD_NEXT, "isel_fallback_expand");
#ifdef IDLE
    count = 0;
#endif
    IselFallbackReport *report = real(module, requests, count);

    LLVMValueRef store = first_of(module, LLVMStore);
    LLVMValueRef result = LLVMGetOperand(store, 0);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    LLVMPositionBuilderBefore(builder, store);
    LLVMValueRef spoiled = LLVMBuildAdd(builder, result, LLVMConstInt(LLVMTypeOf(result), ERROR, 0), "");
#ifdef INPUT
    LLVMValueRef operand = first_of(module, LLVMLoad);
    LLVMValueRef hit =
        LLVMBuildICmp(builder, LLVMIntEQ, operand, LLVMConstInt(LLVMTypeOf(operand), INPUT, 0), "");
    spoiled = LLVMBuildSelect(builder, hit, spoiled, result, "");
#endif
#ifdef CRASH
    LLVMSetOperand(store, 1, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(store, 1))));
#endif
    LLVMSetOperand(store, 0, spoiled);
    LLVMDisposeBuilder(builder);
    return report;
}
