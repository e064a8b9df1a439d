/* Constants and attributes. */
#include "asserting.h"

bool all_have_type(Value *values, unsigned count, Type type)
{
    for (unsigned i = 0; i < count; i++) {
        if (LLVMTypeOf(values[i]) != type) {
            return false;
        }
    }
    return true;
}

static bool are_constants(Value *values, unsigned count, Type type)
{
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsAConstant(values[i])) {
            return false;
        }
    }
    return all_have_type(values, count, type);
}

/* Equal constants are one object, so this asks whether the low 64 bits make the same one again. */
static bool fits_in_word(Value constant, bool is_signed)
{
    unsigned long long low = STOCK(LLVMConstIntGetZExtValue, "LLVMConstIntGetZExtValue")(constant);
    Type type = LLVMTypeOf(constant);
    return scalar_bits(type) <= 64 || LLVMConstInt(type, low, is_signed) == constant;
}

/* LLVM 22 still truncates here, but its header announces the end of that. */
static bool fits_in_type(unsigned long long number, bool is_signed, Type type)
{
    unsigned long long magnitude = is_signed && (long long)number < 0 ? ~number : number;
    return scalar_bits(type) >= 64 || magnitude >> (scalar_bits(type) - is_signed) == 0;
}

static bool has_zero(Type type)
{
    return !IS(type, Void) && !IS(type, Label) && !IS(type, Metadata) && !IS(type, Function) &&
           !IS(type, X86_AMX);
}

static bool attribute_takes(unsigned kind, uint64_t value)
{
    enum {
#define GET_ATTR_ENUM
#include <llvm/IR/Attributes.inc>
    };
    return (kind >= FirstIntAttr && kind <= LastIntAttr) ||
           (kind >= FirstEnumAttr && kind <= LastEnumAttr && !value);
}

WRAP(Value, ConstInt, (Type t, unsigned long long n, LLVMBool is_signed), (t, n, is_signed),
     IS(t, Integer) && fits_in_type(n, is_signed, t));
WRAP(Value, ConstIntOfArbitraryPrecision, (Type t, unsigned count, const uint64_t words[]), (t, count, words),
     IS(t, Integer) && words);
WRAP(Value, ConstReal, (Type t, double n), (t, n), is_float(scalar_of(t)));
WRAP_TYPE(Value, ConstAllOnes, scalar_bits(t));
WRAP_TYPE(Value, ConstNull, has_zero(t));
WRAP(Value, ConstVector, (Value * lanes, unsigned count), (lanes, count),
     count > 0 && may_be_lane(LLVMTypeOf(*lanes)) && are_constants(lanes, count, LLVMTypeOf(*lanes)));
WRAP(Value, ConstArray, (Type t, Value *elements, unsigned count), (t, elements, count),
     may_be_element(t) && are_constants(elements, count, t));
WRAP_VALUE(unsigned long long, ConstIntGetZExtValue, LLVMIsAConstantInt(v) && fits_in_word(v, false));
WRAP_VALUE(long long, ConstIntGetSExtValue, LLVMIsAConstantInt(v) && fits_in_word(v, true));
WRAP_VALUE(LLVMOpcode, GetConstOpcode, LLVMIsAConstantExpr(v));

WRAP(LLVMAttributeRef, CreateEnumAttribute, (LLVMContextRef c, unsigned kind, uint64_t value),
     (c, kind, value), attribute_takes(kind, value));
WRAP(uint64_t, GetEnumAttributeValue, (LLVMAttributeRef a), (a), LLVMIsEnumAttribute(a));
WRAP(const char *, GetStringAttributeKind, (LLVMAttributeRef a, unsigned *length), (a, length),
     LLVMIsStringAttribute(a));
WRAP(const char *, GetStringAttributeValue, (LLVMAttributeRef a, unsigned *length), (a, length),
     LLVMIsStringAttribute(a));
