/* Making types, and taking them apart. */
#include "asserting.h"

#include <llvm-c/Target.h>

enum {
    MAX_INTEGER_BITS = 1 << 23,
    ADDRESS_SPACES = 1 << 24
};

bool is_vector(Type type)
{
    return IS(type, Vector) || IS(type, ScalableVector);
}

bool is_float(Type type)
{
    return !IS(type, Integer) && !is_vector(type) && scalar_bits(type);
}

bool is_power_of_two(unsigned long long number)
{
    return number && !(number & (number - 1));
}

Type scalar_of(Type type)
{
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

unsigned scalar_bits(Type type)
{
    static const unsigned float_bits[LLVMTargetExtTypeKind + 1] = {
        [LLVMHalfTypeKind] = 16,      [LLVMBFloatTypeKind] = 16,   [LLVMFloatTypeKind] = 32,
        [LLVMDoubleTypeKind] = 64,    [LLVMX86_FP80TypeKind] = 80, [LLVMFP128TypeKind] = 128,
        [LLVMPPC_FP128TypeKind] = 128};
    Type scalar = scalar_of(type);
    return IS(scalar, Integer) ? LLVMGetIntTypeWidth(scalar) : float_bits[LLVMGetTypeKind(scalar)];
}

bool same_lanes(Type a, Type b)
{
    return is_vector(a)
               ? LLVMGetTypeKind(a) == LLVMGetTypeKind(b) && LLVMGetVectorSize(a) == LLVMGetVectorSize(b)
               : !is_vector(b);
}

static bool are_parameters(Type *types, unsigned count)
{
    return !count || (may_be_parameter(*types) && are_parameters(types + 1, count - 1));
}

static bool has_fixed_size(Type type)
{
    return LLVMTypeIsSized(type) && !IS(type, ScalableVector);
}

WRAP(Type, IntTypeInContext, (LLVMContextRef c, unsigned bits), (c, bits),
     bits >= 1 && bits <= MAX_INTEGER_BITS);
WRAP(Type, VectorType, (Type t, unsigned lanes), (t, lanes), lanes > 0 && may_be_lane(t));
WRAP(Type, ScalableVectorType, (Type t, unsigned lanes), (t, lanes), lanes > 0 && may_be_lane(t));
WRAP(Type, ArrayType, (Type t, unsigned count), (t, count), may_be_element(t));
WRAP(Type, PointerType, (Type t, unsigned space), (t, space), may_be_pointed_at(t) && space < ADDRESS_SPACES);
WRAP(Type, FunctionType, (Type t, Type *parameters, unsigned count, LLVMBool more),
     (t, parameters, count, more), may_be_result(t) && are_parameters(parameters, count));

WRAP_TYPE(unsigned, GetIntTypeWidth, IS(t, Integer));
WRAP_TYPE(unsigned, GetPointerAddressSpace, IS(t, Pointer));
WRAP_TYPE(unsigned, GetVectorSize, is_vector(t));
WRAP_TYPE(unsigned, GetArrayLength, IS(t, Array));
WRAP_TYPE(Type, GetElementType, is_vector(t) || IS(t, Array));
WRAP_TYPE(unsigned, CountStructElementTypes, IS(t, Struct));
WRAP(Type, StructGetTypeAtIndex, (Type t, unsigned i), (t, i), i < LLVMCountStructElementTypes(t));
WRAP_TYPE(Type, GetReturnType, IS(t, Function));
WRAP_TYPE(unsigned, CountParamTypes, IS(t, Function));
WRAP_TYPE(LLVMBool, IsFunctionVarArg, IS(t, Function));
WRAP(void, GetParamTypes, (Type t, Type *types), (t, types), IS(t, Function));

WRAP(unsigned, ABIAlignmentOfType, (LLVMTargetDataRef d, Type t), (d, t), LLVMTypeIsSized(t));
WRAP(unsigned long long, ABISizeOfType, (LLVMTargetDataRef d, Type t), (d, t), has_fixed_size(t));
WRAP(unsigned long long, StoreSizeOfType, (LLVMTargetDataRef d, Type t), (d, t), has_fixed_size(t));
WRAP(unsigned long long, SizeOfTypeInBits, (LLVMTargetDataRef d, Type t), (d, t), has_fixed_size(t));
