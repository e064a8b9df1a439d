/* For LD_PRELOAD: makes some of the checks that a build of LLVM with assertions makes. */
#undef NDEBUG
#include <assert.h>
#include <dlfcn.h>
#include <llvm-c/Core.h>
#include <string.h>

/* The host may have loaded libLLVM for itself alone. */
#define REAL(name) ((__typeof__(&name))dlsym(dlopen(LIBRARY, RTLD_NOW), #name))

static int has_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return REAL(LLVMGetTypeKind)(type) == kind;
}

unsigned LLVMLookupIntrinsicID(const char *name, size_t length)
{
    assert(length >= 5 && memcmp(name, "llvm.", 5) == 0);
    return REAL(LLVMLookupIntrinsicID)(name, length);
}

unsigned LLVMGetIntTypeWidth(LLVMTypeRef type)
{
    assert(has_kind(type, LLVMIntegerTypeKind));
    return REAL(LLVMGetIntTypeWidth)(type);
}

unsigned LLVMGetVectorSize(LLVMTypeRef type)
{
    assert(has_kind(type, LLVMVectorTypeKind));
    return REAL(LLVMGetVectorSize)(type);
}

LLVMValueRef LLVMConstInt(LLVMTypeRef type, unsigned long long value, LLVMBool is_signed)
{
    unsigned width = LLVMGetIntTypeWidth(type);
    assert(width >= 64 || (value + (is_signed ? 1ULL << (width - 1) : 0)) >> width == 0);
    return REAL(LLVMConstInt)(type, value, is_signed);
}

unsigned long long LLVMConstIntGetZExtValue(LLVMValueRef x)
{
    assert(REAL(LLVMIsAConstantInt)(x) && LLVMGetIntTypeWidth(REAL(LLVMTypeOf)(x)) <= 64);
    return REAL(LLVMConstIntGetZExtValue)(x);
}

void LLVMSetAlignment(LLVMValueRef x, unsigned bytes)
{
    assert(bytes && !(bytes & (bytes - 1)));
    REAL(LLVMSetAlignment)(x, bytes);
}

void LLVMReplaceAllUsesWith(LLVMValueRef old, LLVMValueRef x)
{
    assert(old != x && REAL(LLVMTypeOf)(old) == REAL(LLVMTypeOf)(x));
    REAL(LLVMReplaceAllUsesWith)(old, x);
}

void LLVMInstructionEraseFromParent(LLVMValueRef x)
{
    assert(!REAL(LLVMGetFirstUse)(x));
    REAL(LLVMInstructionEraseFromParent)(x);
}
