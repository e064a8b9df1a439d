/* Naming and declaring intrinsics. LLVM's own table of each signature tells what the overloaded types must
 * be. */
#include "asserting.h"

#include <string.h>

/* The kinds of llvm::Intrinsic::IITDescriptor that refer to an overloaded type, as LLVM 22 numbers them. */
enum {
    ITSELF = 14,
    TWICE_AS_WIDE,
    HALF_AS_WIDE,
    PART_OF_LANES,
    AS_MANY_LANES,
    POINTERS,
    ITS_ELEMENT,
    SPLIT_IN_TWO,
    SPLIT_IN_FOUR,
    AS_INTEGERS,
};

typedef struct {
    unsigned kind;
    unsigned detail;
    bool is_scalable;
} Descriptor;

/* llvm::SmallVector, so long that it never grows */
typedef struct {
    Descriptor *start;
    unsigned count;
    unsigned capacity;
    Descriptor storage[256];
} Signature;

typedef struct {
    const char *start;
    size_t length;
} String;

void read_signature(unsigned id, Signature *signature) __asm__(
    "_ZN4llvm9Intrinsic28getIntrinsicInfoTableEntriesEjRNS_15SmallVectorImplINS0_13IITDescriptorEEE");

static bool is_in_table(unsigned id)
{
    enum {
#define GET_INTRINSIC_ENUM_VALUES
#include <llvm/IR/IntrinsicEnums.inc>
    };
    return id < num_intrinsics;
}

static bool lanes_narrow(Type type, unsigned divisor)
{
    Type lane = scalar_of(type);
    return is_float(lane) ? IS(lane, Double) || (IS(lane, Float) && divisor == 2)
                          : IS(lane, Integer) && scalar_bits(lane) % divisor == 0;
}

static bool can_derive(Descriptor descriptor, Type type)
{
    switch (descriptor.kind) {
    case TWICE_AS_WIDE:
        return IS(scalar_of(type), Integer);
    case HALF_AS_WIDE:
        return !is_float(type) && lanes_narrow(type, 2);
    case PART_OF_LANES:
        return is_vector(type) && LLVMGetVectorSize(type) % (descriptor.detail >> 16) == 0;
    case ITS_ELEMENT:
        return is_vector(type);
    case SPLIT_IN_TWO:
        return is_vector(type) && lanes_narrow(type, 2);
    case SPLIT_IN_FOUR:
        return is_vector(type) && lanes_narrow(type, 4);
    case AS_INTEGERS:
        return is_vector(type) && scalar_bits(type);
    default:
        return true;
    }
}

static unsigned slot_of(Descriptor descriptor)
{
    return descriptor.kind == PART_OF_LANES ? descriptor.detail & 0xFFFF
           : descriptor.kind == POINTERS    ? descriptor.detail >> 16
                                            : descriptor.detail >> 3;
}

static bool suit_intrinsic(unsigned id, Type *types, size_t count)
{
    Signature signature = {signature.storage, 0, sizeof signature.storage / sizeof(Descriptor)};
    read_signature(id, &signature);
    for (const Descriptor *at = signature.start; at < signature.start + signature.count; at++) {
        if (at->kind >= ITSELF && at->kind <= AS_INTEGERS &&
            (slot_of(*at) >= count || !can_derive(*at, types[slot_of(*at)]))) {
            return false;
        }
    }
    return true;
}

#define BASE_NAME "_ZN4llvm9Intrinsic11getBaseNameEj"
String getBaseName(unsigned id) __asm__(BASE_NAME);

String getBaseName(unsigned id)
{
    REQUIRE(is_in_table(id));
    return STOCK(getBaseName, BASE_NAME)(id);
}

WRAP(unsigned, LookupIntrinsicID, (const char *name, size_t length), (name, length),
     length >= 5 && !memcmp(name, "llvm.", 5));
WRAP(LLVMBool, IntrinsicIsOverloaded, (unsigned id), (id), is_in_table(id));
WRAP(const char *, IntrinsicGetName, (unsigned id, size_t *length), (id, length),
     !LLVMIntrinsicIsOverloaded(id));
WRAP(Type, IntrinsicGetType, (LLVMContextRef c, unsigned id, Type *types, size_t count),
     (c, id, types, count), id &&is_in_table(id) && suit_intrinsic(id, types, count));
WRAP(Value, GetIntrinsicDeclaration, (LLVMModuleRef m, unsigned id, Type *types, size_t count),
     (m, id, types, count),
     id && !count == !LLVMIntrinsicIsOverloaded(id) && suit_intrinsic(id, types, count));
