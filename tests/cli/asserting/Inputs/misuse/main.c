/* misuse NAME: makes one call that the stock libLLVM lets pass, and a build with assertions does not. */
#include <llvm-c/Core.h>
#include <string.h>

int main(int argc, char **argv)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMTypeRef narrow = LLVMInt8TypeInContext(context);
    LLVMTypeRef wide = LLVMInt32TypeInContext(context);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    LLVMValueRef function = LLVMAddFunction(module, "f", LLVMFunctionType(wide, &pointer, 1, 0));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef loaded = LLVMBuildLoad2(builder, wide, LLVMGetParam(function, 0), "");
    LLVMBuildRet(builder, loaded);

    const char *name = argv[argc - 1];
    if (!strcmp(name, "IntrinsicGetName")) {
        LLVMIntrinsicGetName(LLVMLookupIntrinsicID("llvm.abs", strlen("llvm.abs")), &(size_t){0});
    } else if (!strcmp(name, "LookupIntrinsicID")) {
        LLVMLookupIntrinsicID("memcpy", strlen("memcpy"));
    } else if (!strcmp(name, "GetIntrinsicDeclaration")) {
        const char *halves = "llvm.vector.interleave2";
        LLVMTypeRef odd = LLVMVectorType(wide, 3);
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(halves, strlen(halves)), &odd, 1);
    } else if (!strcmp(name, "GetIntTypeWidth")) {
        LLVMGetIntTypeWidth(pointer);
    } else if (!strcmp(name, "ConstInt")) {
        LLVMConstInt(narrow, 256, 0);
    } else if (!strcmp(name, "BuildAdd")) {
        LLVMBuildAdd(builder, loaded, LLVMConstInt(narrow, 255, 0), "");
    } else if (!strcmp(name, "BuildZExt")) {
        LLVMBuildZExt(builder, loaded, narrow, "");
    } else if (!strcmp(name, "SetAlignment")) {
        LLVMSetAlignment(loaded, 3);
    } else if (!strcmp(name, "InstructionEraseFromParent")) {
        LLVMInstructionEraseFromParent(loaded);
    }
    return 0;
}
