#include "values/accuracy/indefinite.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

/* With a freeze missing, the uses of uses grow without bound. */
enum {
    MAX_CLONES = 2000
};

typedef struct LLVMOpaqueBuilder Builder;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, LLVMDisposeBuilder)

static LLVMContextRef context_of(LLVMValueRef x)
{
    return LLVMGetTypeContext(LLVMTypeOf(x));
}

static Builder *builder_before(LLVMValueRef instruction)
{
    Builder *builder = LLVMCreateBuilderInContext(context_of(instruction));
    LLVMPositionBuilderBefore(builder, instruction);
    return builder;
}

static LLVMValueRef number(LLVMContextRef context, uint64_t value)
{
    return LLVMConstInt(LLVMInt64TypeInContext(context), value, false);
}

static LLVMValueRef host_address(LLVMContextRef context, const void *address)
{
    return LLVMConstIntToPtr(number(context, (uintptr_t)address), LLVMPointerTypeInContext(context, 0));
}

static bool is_vector(LLVMValueRef x)
{
    return LLVMGetTypeKind(LLVMTypeOf(x)) == LLVMVectorTypeKind;
}

/* Immediates must stay constants, and addresses valid. */
static bool can_vary(LLVMValueRef x)
{
    LLVMTypeRef element = is_vector(x) ? LLVMGetElementType(LLVMTypeOf(x)) : LLVMTypeOf(x);
    return LLVMIsAInstruction(x) && LLVMGetTypeKind(element) != LLVMPointerTypeKind;
}

static void add_noise(LLVMValueRef instruction, void *data)
{
    Noise *noise = data;
    g_autoptr(Builder) builder = builder_before(instruction);
    LLVMContextRef context = context_of(instruction);
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)));
    *noise = (Noise){MIN(LLVMGetNumOperands(instruction), MAX_SITE_OPERANDS)};
    for (int i = 0; i < noise->operand_count; i++) {
        LLVMValueRef x = LLVMGetOperand(instruction, i);
        if (!can_vary(x)) {
            continue;
        }
        int width = (int)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), LLVMTypeOf(x));
        noise->operands[i].lanes = is_vector(x) ? (int)LLVMGetVectorSize(LLVMTypeOf(x)) : 1;
        noise->operands[i].width = width / noise->operands[i].lanes;
        LLVMValueRef load = LLVMBuildLoad2(builder, LLVMIntTypeInContext(context, (width + 7) & ~7),
                                           host_address(context, noise->operands[i].copies), "");
        LLVMSetAlignment(load, _Alignof(Bits));
        noise->operands[i].load = load;
        LLVMTypeRef word = LLVMIntTypeInContext(context, width);
        LLVMValueRef flips = LLVMBuildTruncOrBitCast(builder, load, word, "");
        LLVMValueRef flipped = LLVMBuildXor(builder, LLVMBuildBitCast(builder, x, word, ""), flips, "");
        LLVMSetOperand(instruction, i, LLVMBuildBitCast(builder, flipped, LLVMTypeOf(x), ""));
    }
}

KernelEdits indefinite_noisy(Noise *noise)
{
    return (KernelEdits){add_noise, NULL, noise};
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static void inline_everything(LLVMModuleRef module)
{
    LLVMAttributeRef always =
        LLVMCreateEnumAttribute(LLVMGetModuleContext(module), attribute_kind("alwaysinline"), 0);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMGetLinkage(f) == LLVMInternalLinkage) {
            LLVMRemoveEnumAttributeAtIndex(f, LLVMAttributeFunctionIndex, attribute_kind("optnone"));
            LLVMRemoveEnumAttributeAtIndex(f, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
            LLVMAddAttributeAtIndex(f, LLVMAttributeFunctionIndex, always);
        }
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, "always-inline", NULL, options);
    g_assert_null(error);
    LLVMDisposePassBuilderOptions(options);
}

typedef struct {
    Noise *noise;
    GHashTable *wavering; /* the values computed from noise with no freeze on the way */
    GPtrArray *ends;      /* their other users */
    int clone_count, load_count;
} Spread;

static bool passes_on(LLVMValueRef user)
{
    return !LLVMIsAFreezeInst(user) && !LLVMIsAPHINode(user) && !LLVMIsALoadInst(user) &&
           !LLVMIsAAtomicCmpXchgInst(user) && LLVMGetTypeKind(LLVMTypeOf(user)) != LLVMVoidTypeKind;
}

static void follow(Spread *spread, LLVMValueRef x)
{
    if (!g_hash_table_add(spread->wavering, x)) {
        return;
    }
    for (LLVMUseRef use = LLVMGetFirstUse(x); use; use = LLVMGetNextUse(use)) {
        if (passes_on(LLVMGetUser(use))) {
            follow(spread, LLVMGetUser(use));
        } else {
            g_ptr_array_add(spread->ends, LLVMGetUser(use));
        }
    }
}

static LLVMValueRef recomputed(Spread *spread, LLVMValueRef x);

static void recompute_operands(Spread *spread, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (g_hash_table_contains(spread->wavering, operand) && spread->clone_count++ < MAX_CLONES) {
            LLVMSetOperand(user, i, recomputed(spread, operand));
        }
    }
}

/* X once more, from other copies of the noise. */
static LLVMValueRef recomputed(Spread *spread, LLVMValueRef x)
{
    LLVMValueRef clone = LLVMInstructionClone(x);
    g_autoptr(Builder) builder = builder_before(x);
    LLVMInsertIntoBuilder(builder, clone);
    recompute_operands(spread, clone);
    for (int i = 0; i < spread->noise->operand_count; i++) {
        if (x == spread->noise->operands[i].load) {
            const Bits *copy = &spread->noise->operands[i].copies[spread->load_count++ % NOISE_COPIES];
            LLVMSetOperand(clone, 0, host_address(context_of(x), copy));
        }
    }
    return clone;
}

static const char *let_noise_waver(LLVMValueRef function, void *data)
{
    inline_everything(LLVMGetGlobalParent(function));
    g_autoptr(GHashTable) wavering = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) ends = g_ptr_array_new();
    Spread spread = {data, wavering, ends};
    for (int i = 0; i < spread.noise->operand_count; i++) {
        if (spread.noise->operands[i].load) {
            follow(&spread, spread.noise->operands[i].load);
        }
    }
    for (guint i = 0; i < ends->len; i++) {
        if (LLVMIsATerminatorInst(ends->pdata[i])) {
            return "it branches on a value that may be poison";
        }
        recompute_operands(&spread, ends->pdata[i]);
    }
    return NULL;
}

KernelEdits indefinite_wavering(Noise *noise)
{
    return (KernelEdits){add_noise, let_noise_waver, noise};
}

static void spoil_lane(LLVMValueRef instruction, void *data)
{
    const Spoil *spoil = data;
    g_autoptr(Builder) builder = builder_before(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef x = LLVMGetOperand(instruction, i);
        if ((spoil->operand == i || spoil->operand == EVERY_OPERAND) && can_vary(x) && is_vector(x)) {
            LLVMValueRef bad =
                (spoil->is_undef ? LLVMGetUndef : LLVMGetPoison)(LLVMGetElementType(LLVMTypeOf(x)));
            LLVMSetOperand(instruction, i,
                           LLVMBuildInsertElement(builder, x, bad, number(context_of(x), spoil->lane), ""));
        }
    }
}

/* A result leaves the kernel as one integer, which a poison lane would spoil as a whole. */
static void freeze_result(Spoil *spoil, LLVMValueRef cast)
{
    g_autoptr(Builder) builder = builder_before(cast);
    LLVMValueRef x = LLVMBuildFreeze(builder, LLVMGetOperand(cast, 0), "");
    if (spoil->clears_result) {
        LLVMContextRef context = context_of(x);
        LLVMValueRef bits = LLVMBuildBitCast(builder, x, LLVMTypeOf(cast), "");
        LLVMValueRef kept = LLVMBuildStore(builder, bits, host_address(context, &spoil->scratch));
        LLVMSetAlignment(kept, _Alignof(Bits));
        LLVMSetVolatile(kept, true);
        LLVMValueRef zero = LLVMConstNull(LLVMGetElementType(LLVMTypeOf(x)));
        x = LLVMBuildInsertElement(builder, x, zero, number(context, spoil->lane), "");
    }
    LLVMSetOperand(cast, 0, x);
}

static const char *freeze_results(LLVMValueRef function, void *data)
{
    for (LLVMValueRef x = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); x;
         x = LLVMGetNextInstruction(x)) {
        size_t length = 0;
        if (g_str_has_prefix(LLVMGetValueName2(x, &length), "result")) {
            freeze_result(data, x);
        }
    }
    return NULL;
}

KernelEdits indefinite_spoiled(Spoil *spoil)
{
    return (KernelEdits){spoil_lane, freeze_results, spoil};
}
