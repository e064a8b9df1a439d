/* A fallback library that forgets to freeze: the real one, less each freeze of WIDTH bits, or each of all if
 * that is 0. */
#include <dlfcn.h>
#include <isel_fallback.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

IselFallbackReport *isel_fallback_expand(LLVMModuleRef module, const IselFallbackRequest *requests,
                                         size_t count)
{
    __typeof__(isel_fallback_expand) *real = dlsym(RTLD_NEXT, "isel_fallback_expand");
    IselFallbackReport *report = real(module, requests, count);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(f); block;
             block = LLVMGetNextBasicBlock(block)) {
            for (LLVMValueRef next, i = LLVMGetFirstInstruction(block); i; i = next) {
                next = LLVMGetNextInstruction(i);
                if (LLVMIsAFreezeInst(i) &&
                    (!WIDTH || LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), LLVMTypeOf(i)) == WIDTH)) {
                    LLVMReplaceAllUsesWith(i, LLVMGetOperand(i, 0));
                    LLVMInstructionEraseFromParent(i);
                }
            }
        }
    }
    return report;
}
