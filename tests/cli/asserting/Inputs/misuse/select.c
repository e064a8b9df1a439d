/* Preloaded, it makes the fallback library give a select its operands in the wrong order. */
#include <dlfcn.h>
#include <llvm-c/Core.h>

LLVMValueRef LLVMBuildSelect(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef yes,
                             LLVMValueRef no, const char *name)
{
    __typeof__(LLVMBuildSelect) *next = dlsym(RTLD_NEXT, "LLVMBuildSelect");
    return next(builder, yes, condition, no, name);
}
