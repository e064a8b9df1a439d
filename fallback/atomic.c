/* Brings an atomic operation down, a step at a time, to a compare-and-swap of a 32- or 64-bit integer. */
#include "fallback/memory.h"
#include "fallback/platform.h"
#include "fallback/rewrite.h"

#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

/* New in LLVM 20. Without them a named scope becomes the system's, which contains it. */
unsigned LLVMGetAtomicSyncScopeID(LLVMValueRef AtomicInst) __attribute__((weak));
void LLVMSetAtomicSyncScopeID(LLVMValueRef AtomicInst, unsigned SSID) __attribute__((weak));
unsigned LLVMGetSyncScopeID(LLVMContextRef C, const char *Name, size_t SLen) __attribute__((weak));

static const Rewrite no_instruction = {
    .refusal = "the target has no compare-and-swap of this size on this memory, and a lock "
               "would not be atomic"};

typedef Value (*Update)(Emitter *e, Value old, Value x);

static Value keep_new(Emitter *e, Value old, Value x)
{
    (void)e, (void)old;
    return x;
}

static Value nand(Emitter *e, Value old, Value x)
{
    return bit_not(e, bit_and(e, old, x));
}

static Value increment_wrapping(Emitter *e, Value old, Value x)
{
    return choose(e, above_equal(e, old, x), LLVMConstNull(type_of(x)), add(e, old, like(x, 1)));
}

static Value decrement_wrapping(Emitter *e, Value old, Value x)
{
    return choose(e, bit_or(e, is_zero(e, old), above(e, old, x)), x, subtract(e, old, like(x, 1)));
}

static Value subtract_if_enough(Emitter *e, Value old, Value x)
{
    return choose(e, above_equal(e, old, x), subtract(e, old, x), old);
}

typedef struct {
    const char *kind;
    const char *operation; /* or else */
    Update update;
} Kind;

static const Kind kinds[] = {
    {"xchg", .update = keep_new},
    {"nand", .update = nand},
    {"uinc_wrap", .update = increment_wrapping},
    {"udec_wrap", .update = decrement_wrapping},
    {"usub_cond", .update = subtract_if_enough},
    {"usub_sat", "llvm.usub.sat"},
    {"add", "add"},
    {"sub", "sub"},
    {"and", "and"},
    {"or", "or"},
    {"xor", "xor"},
    {"max", "llvm.smax"},
    {"min", "llvm.smin"},
    {"umax", "llvm.umax"},
    {"umin", "llvm.umin"},
    {"fadd", "fadd"},
    {"fsub", "fsub"},
    {"fmax", "llvm.maxnum"},
    {"fmin", "llvm.minnum"},
    {"fmaximum", "llvm.maximum"},
    {"fminimum", "llvm.minimum"},
};

/* What the replacement keeps of the original. */
typedef struct {
    Value original;
    LLVMAtomicOrdering success, failure;
    const Kind *kind;
} Access;

static Access access_of(Value instruction)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction)) {
        return (Access){instruction, LLVMGetCmpXchgSuccessOrdering(instruction),
                        LLVMGetCmpXchgFailureOrdering(instruction)};
    }
    LLVMAtomicOrdering ordering = LLVMGetOrdering(instruction);
    ordering = ordering == LLVMAtomicOrderingUnordered ? LLVMAtomicOrderingMonotonic : ordering;
    /* A load takes its value from a comparison that failed; the others try again. */
    return (Access){instruction, ordering,
                    LLVMIsALoadInst(instruction) ? ordering : LLVMAtomicOrderingMonotonic};
}

static Type word_for(Emitter *e, Type type)
{
    return int_type(e, LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(e->module), type));
}

static Value reinterpreted(Emitter *e, Type type, Value x)
{
    if (type == type_of(x)) {
        return x;
    }
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        return LLVMBuildIntToPtr(e->builder, x, type, "");
    }
    return LLVMGetTypeKind(type_of(x)) == LLVMPointerTypeKind ? LLVMBuildPtrToInt(e->builder, x, type, "")
                                                              : from_bits(e, type, x);
}

/* Before sm_90, LLVM writes a compare-and-swap on a cluster that ptxas rejects. The device contains the
 * cluster. */
static unsigned scope_for(Emitter *e, Value original)
{
    unsigned scope = LLVMGetAtomicSyncScopeID(original);
    bool is_cluster =
        targets(e, "nvptx") && scope == LLVMGetSyncScopeID(e->context, "cluster", strlen("cluster"));
    return is_cluster ? LLVMGetSyncScopeID(e->context, "device", strlen("device")) : scope;
}

static Value compare_and_swap(Emitter *e, const Access *access, Value address, Value expected, Value desired)
{
    Value swap = LLVMBuildAtomicCmpXchg(e->builder, pointer_to(e, type_of(desired), address), expected,
                                        desired, access->success, access->failure, false);
    LLVMSetVolatile(swap, LLVMGetVolatile(access->original));
    if (LLVMGetAtomicSyncScopeID) {
        LLVMSetAtomicSyncScopeID(swap, scope_for(e, access->original));
    }
    /* The memory may never have been written. */
    return frozen(e, member(e, swap, 0));
}

static Value call_loop(Emitter *e, const Access *access, const char *stem, Value *operands, unsigned count,
                       Body body)
{
    char name[96];
    snprintf(name, sizeof name, "atomic_%s_%d%d%d_%u", stem, access->success, access->failure,
             LLVMGetVolatile(access->original),
             LLVMGetAtomicSyncScopeID ? LLVMGetAtomicSyncScopeID(access->original) : 0);
    return outline(e, name, type_of(operands[1]), operands, count, body, access);
}

/* The first guess is 0, not a load: a plain load would race, and the target may have no atomic one. */
static Value update_until_stored(Emitter *e, Value *parameters, const void *data)
{
    const Access *access = data;
    Value x = parameters[1];
    Type word = word_for(e, type_of(x));
    Loop loop = loop_begin(e);
    Value guess = loop_variable(e, &loop, integer(word, 0));
    Value old = reinterpreted(e, type_of(x), guess);
    Value updated =
        access->kind->update ? access->kind->update(e, old, x) : combined(e, access->kind->operation, old, x);
    Value seen = compare_and_swap(e, access, parameters[0], guess, reinterpreted(e, word, updated));
    loop_update(e, guess, seen);
    loop_while(e, &loop, not_equal(e, seen, guess));
    return old;
}

/* Swaps a byte or two inside their aligned word, and tries again if only their neighbours differed. */
static Value swap_within_word(Emitter *e, Value *parameters, const void *data)
{
    Type word = int_type(e, 32);
    Type part = type_of(parameters[1]);
    Value offset = bit_and(e, reinterpreted(e, word, parameters[0]), integer(word, 3));
    Value address = element_at(e, int_type(e, 8), parameters[0], negate(e, offset));
    if (platform_endian(e) == ENDIAN_BIG) {
        offset = subtract(e, integer(word, 4 - width_of(part) / 8), offset);
    }
    Value shift = shift_left_by(e, offset, 3);
    Value outside = bit_not(e, shift_left(e, low_bits(word, width_of(part)), shift));
    Value expected = shift_left(e, resize(e, word, parameters[1]), shift);
    Value desired = shift_left(e, resize(e, word, parameters[2]), shift);

    Loop loop = loop_begin(e);
    Value neighbours = loop_variable(e, &loop, integer(word, 0));
    Value seen =
        compare_and_swap(e, data, address, bit_or(e, neighbours, expected), bit_or(e, neighbours, desired));
    Value found = resize(e, part, shift_right(e, seen, shift));
    Value seen_neighbours = bit_and(e, seen, outside);
    loop_update(e, neighbours, seen_neighbours);
    loop_while(e, &loop,
               bit_and(e, equal(e, found, parameters[1]), not_equal(e, seen_neighbours, neighbours)));
    return found;
}

static Rewrite rewrite_cmpxchg(Emitter *e, const Site *site, const Access *access)
{
    Type type = site_type(site);
    Type word = word_for(e, type);
    if (word == type && width_of(word) >= 32) {
        return no_instruction;
    }
    Value x[] = {site->operands[0], settled(e, reinterpreted(e, word, site->operands[1])),
                 reinterpreted(e, word, site->operands[2])};
    Value seen = word == type ? call_loop(e, access, "cmpxchg", x, 3, swap_within_word)
                              : compare_and_swap(e, access, x[0], x[1], x[2]);
    return (Rewrite){"compare-and-swap", pair(e, reinterpreted(e, type, seen), equal(e, seen, x[1]))};
}

static const Kind *kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (strcmp(kinds[i].kind, name) == 0) {
            return &kinds[i];
        }
    }
    return NULL;
}

bool is_atomic_operation(const char *name)
{
    if (strncmp(name, "atomicrmw ", strlen("atomicrmw ")) == 0) {
        return kind_named(name + strlen("atomicrmw ")) != NULL;
    }
    return strcmp(name, "cmpxchg") == 0 || strcmp(name, "load atomic") == 0 ||
           strcmp(name, "store atomic") == 0;
}

Rewrite rewrite_atomic(Emitter *e, const Site *site)
{
    if (!is_atomic_operation(site->operation)) {
        return (Rewrite){0};
    }
    Type type = site_type(site);
    Type word = word_for(e, type);
    if (LLVMGetAlignment(site->instruction) * 8 < width_of(word)) {
        return (Rewrite){.refusal = "no compare-and-swap works on a misaligned address"};
    }
    if (width_of(word) > 64 && targets(e, "spir")) {
        return no_instruction;
    }
    if (is_vector(type) && LLVMGetTypeKind(scalar_of(type)) == LLVMPointerTypeKind) {
        return (Rewrite){0};
    }
    Access access = access_of(site->instruction);
    if (site_is(site, "cmpxchg")) {
        return rewrite_cmpxchg(e, site, &access);
    }
    if (LLVMIsALoadInst(site->instruction)) {
        Value seen = compare_and_swap(e, &access, site->operands[0], integer(word, 0), integer(word, 0));
        return (Rewrite){"compare-and-swap", reinterpreted(e, type, seen)};
    }
    bool stores = LLVMIsAStoreInst(site->instruction);
    access.kind = kind_named(stores ? "xchg" : site_after(site, "atomicrmw "));
    Value operands[] = {site->operands[stores], site->operands[!stores]};
    /* A poison lane would spoil the whole word, and a poison word every later comparison with it. */
    operands[1] = is_pointer(type) ? frozen(e, operands[1]) : settled(e, operands[1]);
    Value old = call_loop(e, &access, access.kind->kind, operands, 2, update_until_stored);
    return (Rewrite){"compare-and-swap", stores ? NULL : old};
}
