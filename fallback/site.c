/* Names instructions, and emits operations by name. */
#include "fallback/site.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

typedef enum {
    FORM_BINARY,
    FORM_CAST,
    FORM_OTHER
} Form;

typedef struct {
    const char *name;
    LLVMOpcode opcode;
    Form form;
} Instruction;

static const Instruction instructions[] = {
    {"add", LLVMAdd, FORM_BINARY},
    {"sub", LLVMSub, FORM_BINARY},
    {"mul", LLVMMul, FORM_BINARY},
    {"udiv", LLVMUDiv, FORM_BINARY},
    {"sdiv", LLVMSDiv, FORM_BINARY},
    {"urem", LLVMURem, FORM_BINARY},
    {"srem", LLVMSRem, FORM_BINARY},
    {"shl", LLVMShl, FORM_BINARY},
    {"lshr", LLVMLShr, FORM_BINARY},
    {"ashr", LLVMAShr, FORM_BINARY},
    {"and", LLVMAnd, FORM_BINARY},
    {"or", LLVMOr, FORM_BINARY},
    {"xor", LLVMXor, FORM_BINARY},
    {"fadd", LLVMFAdd, FORM_BINARY},
    {"fsub", LLVMFSub, FORM_BINARY},
    {"fmul", LLVMFMul, FORM_BINARY},
    {"fdiv", LLVMFDiv, FORM_BINARY},
    {"frem", LLVMFRem, FORM_BINARY},
    {"trunc", LLVMTrunc, FORM_CAST},
    {"zext", LLVMZExt, FORM_CAST},
    {"sext", LLVMSExt, FORM_CAST},
    {"fptoui", LLVMFPToUI, FORM_CAST},
    {"fptosi", LLVMFPToSI, FORM_CAST},
    {"uitofp", LLVMUIToFP, FORM_CAST},
    {"sitofp", LLVMSIToFP, FORM_CAST},
    {"fptrunc", LLVMFPTrunc, FORM_CAST},
    {"fpext", LLVMFPExt, FORM_CAST},
    {"ptrtoint", LLVMPtrToInt, FORM_CAST},
    {"inttoptr", LLVMIntToPtr, FORM_CAST},
    {"bitcast", LLVMBitCast, FORM_CAST},
    {"addrspacecast", LLVMAddrSpaceCast, FORM_CAST},
    {"fneg", LLVMFNeg, FORM_OTHER},
    {"icmp", LLVMICmp, FORM_OTHER},
    {"fcmp", LLVMFCmp, FORM_OTHER},
    {"select", LLVMSelect, FORM_OTHER},
    {"freeze", LLVMFreeze, FORM_OTHER},
    {"extractelement", LLVMExtractElement, FORM_OTHER},
    {"insertelement", LLVMInsertElement, FORM_OTHER},
    {"shufflevector", LLVMShuffleVector, FORM_OTHER},
    {"load", LLVMLoad, FORM_OTHER},
    {"store", LLVMStore, FORM_OTHER},
    {"cmpxchg", LLVMAtomicCmpXchg, FORM_OTHER},
    {"atomicrmw", LLVMAtomicRMW, FORM_OTHER},
};

static const Instruction *instruction_named(const char *name)
{
    for (size_t i = 0; i < COUNT(instructions); i++) {
        if (strcmp(instructions[i].name, name) == 0) {
            return &instructions[i];
        }
    }
    return NULL;
}

/* To print the instruction itself, LLVM would number every value of the module. */
char *atomic_text(Value instruction)
{
    Value copy = LLVMInstructionClone(instruction);
    for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
        LLVMSetOperand(copy, i, LLVMGetPoison(type_of(LLVMGetOperand(copy, i))));
    }
    size_t count = 0;
    LLVMValueMetadataEntry *metadata = LLVMInstructionGetAllMetadataOtherThanDebugLoc(copy, &count);
    for (size_t i = 0; i < count; i++) {
        LLVMSetMetadata(copy, LLVMValueMetadataEntriesGetKind(metadata, i), NULL);
    }
    LLVMDisposeValueMetadataEntries(metadata);
    LLVMInstructionSetDebugLoc(copy, NULL);
    char *text = LLVMPrintValueToString(copy);
    LLVMDeleteInstruction(copy);
    return text;
}

/* The C API has no value for the newer kinds in the release that brought them, so read the text. */
static void name_atomicrmw(Site *site)
{
    char *text = atomic_text(site->instruction);
    const char *kind = strstr(text, "atomicrmw ") + strlen("atomicrmw ");
    if (LLVMGetVolatile(site->instruction)) {
        kind += strlen("volatile ");
    }
    snprintf(site->operation, sizeof site->operation, "atomicrmw %.*s", (int)strcspn(kind, " "), kind);
    LLVMDisposeMessage(text);
}

static bool name_intrinsic(Site *site)
{
    Value callee = LLVMGetCalledValue(site->instruction);
    unsigned id = LLVMIsAFunction(callee) ? LLVMGetIntrinsicID(callee) : 0;
    if (!id) {
        return false;
    }
    /* The shortest prefix that still names this intrinsic is its name without the types. */
    size_t length;
    const char *name = LLVMGetValueName2(callee, &length);
    size_t end = strlen("llvm");
    do {
        end += 1 + strcspn(name + end + 1, ".");
    } while (end < length && LLVMLookupIntrinsicID(name, end) != id);
    snprintf(site->operation, sizeof site->operation, "%.*s", (int)end, name);
    site->count = LLVMGetNumArgOperands(site->instruction);
    return true;
}

static bool name_instruction(Site *site, LLVMOpcode opcode)
{
    for (size_t i = 0; i < COUNT(instructions); i++) {
        if (instructions[i].opcode == opcode) {
            snprintf(site->operation, sizeof site->operation, "%s", instructions[i].name);
            site->count = LLVMGetNumOperands(site->instruction);
            return true;
        }
    }
    return false;
}

bool site_read(Site *site, Value instruction)
{
    *site = (Site){.instruction = instruction, .result = type_of(instruction)};
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (!(opcode == LLVMCall ? name_intrinsic(site) : name_instruction(site, opcode))) {
        return false;
    }
    if (opcode == LLVMAtomicRMW) {
        name_atomicrmw(site);
    } else if ((opcode == LLVMLoad || opcode == LLVMStore) &&
               LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) {
        snprintf(site->operation, sizeof site->operation, "%s atomic", opcode == LLVMLoad ? "load" : "store");
    } else if (opcode == LLVMICmp) {
        site->predicate = LLVMGetICmpPredicate(instruction);
    } else if (opcode == LLVMFCmp) {
        site->predicate = LLVMGetFCmpPredicate(instruction);
    }
    /* Only target intrinsics have more, and those are never emitted again. */
    site->count = site->count < MAX_OPERANDS ? site->count : MAX_OPERANDS;
    for (unsigned i = 0; i < site->count; i++) {
        site->operands[i] = LLVMGetOperand(instruction, i);
    }
    return true;
}

bool site_is(const Site *site, const char *operation)
{
    return strcmp(site->operation, operation) == 0;
}

const char *site_after(const Site *site, const char *prefix)
{
    return strncmp(site->operation, prefix, strlen(prefix)) == 0 ? site->operation + strlen(prefix) : NULL;
}

bool site_is_intrinsic(const Site *site)
{
    return site_after(site, "llvm.") != NULL;
}

bool site_is_scalable(const Site *site)
{
    bool scalable = LLVMGetTypeKind(site->result) == LLVMScalableVectorTypeKind;
    for (unsigned i = 0; i < site->count; i++) {
        scalable |= LLVMGetTypeKind(type_of(site->operands[i])) == LLVMScalableVectorTypeKind;
    }
    return scalable;
}

/* A lookup also finds the intrinsic whose name is only a prefix of this one. It asserts on a bare "llvm". */
bool is_intrinsic_name(const char *name)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    size_t shorter = strrchr(name, '.') - name;
    return id && (shorter == strlen("llvm") || LLVMLookupIntrinsicID(name, shorter) != id);
}

void site_rename(Site *site, const char *name)
{
    bool complete = instruction_named(name) || strncmp(name, "llvm.", strlen("llvm.")) == 0;
    snprintf(site->operation, sizeof site->operation, "%s%s", complete ? "" : "llvm.", name);
}

void site_rename_plain(Site *site, const char *name)
{
    bool to_integral =
        site_is(site, "llvm.experimental.constrained.trunc") || strcmp(name, "roundtozero") == 0;
    site_rename(site, to_integral ? "llvm.trunc" : strcmp(name, "fcmps") == 0 ? "fcmp" : name);
}

bool metadata_is(Value x, const char *text)
{
    unsigned length;
    const char *string = LLVMGetMDString(x, &length);
    return string && length == strlen(text) && memcmp(string, text, length) == 0;
}

void site_read_predicate(Site *site, Value metadata)
{
    static const char *const real[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                       "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
    static const char *const whole[] = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
    bool integers = site_is(site, "icmp");
    for (unsigned i = 0; i < (integers ? COUNT(whole) : COUNT(real)); i++) {
        if (metadata_is(metadata, integers ? whole[i] : real[i])) {
            site->predicate = (integers ? LLVMIntEQ : LLVMRealPredicateFalse) + i;
        }
    }
}

Type site_type(const Site *site)
{
    if (site_after(site, "atomicrmw") || site_is(site, "cmpxchg") || site_is(site, "select") ||
        site_is(site, "llvm.vp.select") || site_is(site, "llvm.vp.merge") ||
        strstr(site->operation, ".histogram.")) {
        return type_of(site->operands[1]);
    }
    if (strstr(site->operation, ".reduce.") && site->count > 1) {
        return type_of(site->operands[1]);
    }
    bool from_memory = site->count &&
                       LLVMGetTypeKind(scalar_of(type_of(site->operands[0]))) == LLVMPointerTypeKind &&
                       (strstr(site->operation, "load") || strstr(site->operation, "gather"));
    if (site->count == 0 || from_memory) {
        /* An intrinsic's pair is a value and a status; a plain load's is whatever struct was stored. */
        return is_pair(site->result) && !site_is(site, "load") ? LLVMStructGetTypeAtIndex(site->result, 0)
                                                               : site->result;
    }
    return type_of(site->operands[0]);
}

Type site_target_type(const Site *site)
{
    static const char *const converting[] = {"fpto",  "itofp",    "fptrunc",  "fpext",    "lround",
                                             "lrint", "zext",     "sext",     "vp.trunc", "scmp",
                                             "ucmp",  "ptrtoint", "inttoptr", "convert."};
    const Instruction *known = instruction_named(site->operation);
    if (known) {
        return known->form == FORM_CAST ? site->result : NULL;
    }
    for (size_t i = 0; i < COUNT(converting); i++) {
        if (strstr(site->operation, converting[i])) {
            return site->result;
        }
    }
    return NULL;
}

/* The types that an element-wise intrinsic is overloaded on. */
static unsigned overloads(const Site *site, Type *types)
{
    types[0] = type_of(site->operands[0]);
    if (site_target_type(site)) {
        types[1] = types[0];
        types[0] = site->result;
    } else if (site_is(site, "llvm.powi") || site_is(site, "llvm.ldexp") || site_is(site, "llvm.ptrmask")) {
        types[1] = type_of(site->operands[1]);
    } else if (site_is(site, "llvm.frexp")) {
        types[1] = LLVMStructGetTypeAtIndex(site->result, 1);
    } else {
        return 1;
    }
    return 2;
}

Value site_emit(Emitter *e, const Site *site)
{
    Value x[MAX_OPERANDS];
    memcpy(x, site->operands, sizeof x);
    if (site_is_intrinsic(site)) {
        Type types[2];
        unsigned type_count = overloads(site, types);
        return intrinsic_on(e, site->operation, types, type_count, x, site->count);
    }
    const Instruction *known = instruction_named(site->operation);
    assert(known);
    switch (known->opcode) {
    case LLVMFNeg:
        return negate(e, x[0]);
    case LLVMICmp:
        return LLVMBuildICmp(e->builder, site->predicate, x[0], x[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(e->builder, site->predicate, x[0], x[1], "");
    case LLVMSelect:
        return choose(e, x[0], x[1], x[2]);
    case LLVMFreeze:
        return frozen(e, x[0]);
    default:
        assert(known->form != FORM_OTHER);
        return known->form == FORM_CAST ? LLVMBuildCast(e->builder, known->opcode, x[0], site->result, "")
                                        : LLVMBuildBinOp(e->builder, known->opcode, x[0], x[1], "");
    }
}

Value combined(Emitter *e, const char *operation, Value x, Value y)
{
    Site site = {.result = type_of(x), .operands = {x, y}, .count = 2};
    site_rename(&site, operation);
    return site_emit(e, &site);
}

typedef struct {
    Site site;
    Value (*emit)(Emitter *e, const Site *site);
} Outlined;

static Value emit_outlined(Emitter *e, Value *parameters, const void *data)
{
    Outlined outlined = *(const Outlined *)data;
    memcpy(outlined.site.operands, parameters, outlined.site.count * sizeof(Value));
    return outlined.emit(e, &outlined.site);
}

Value site_outline(Emitter *e, const Site *site, const char *name,
                   Value (*emit)(Emitter *e, const Site *site))
{
    Outlined outlined = {*site, emit};
    return outline(e, name, site->result, outlined.site.operands, site->count, emit_outlined, &outlined);
}
