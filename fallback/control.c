/* The half of the emitter that adds to the module: internal functions, their control flow, and tables. */
#include "fallback/emitter.h"

#include "fallback/platform.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* PTX allows no dot in a name. */
#define PREFIX "__isel_fallback_"

enum {
    MAX_PARAMETERS = 8,
    MAX_NAME = 256
};

Value table_entry(Emitter *e, const char *name, Type type, const uint64_t *entries, unsigned count,
                  Value index)
{
    char symbol[MAX_NAME];
    snprintf(symbol, sizeof symbol, PREFIX "%s_table", name);
    Type word = int_type(e, width_of(type));
    Type array = LLVMArrayType(word, count);
    Value table = LLVMGetNamedGlobal(e->module, symbol);
    if (!table || LLVMGlobalGetValueType(table) != array) {
        Value words[count];
        for (unsigned i = 0; i < count; i++) {
            words[i] = integer(word, (int64_t)entries[i]);
        }
        table = LLVMAddGlobalInAddressSpace(e->module, array, symbol, platform_table_space(e));
        LLVMSetInitializer(table, LLVMConstArray(word, words, count));
        LLVMSetGlobalConstant(table, true);
        LLVMSetLinkage(table, LLVMInternalLinkage);
        LLVMSetUnnamedAddress(table, LLVMGlobalUnnamedAddr);
    }
    Type i32 = int_type(e, 32);
    Value path[] = {integer(i32, 0), resize(e, i32, index)};
    Value address = LLVMBuildInBoundsGEP2(e->builder, array, table, path, 2, "");
    return from_bits(e, type, LLVMBuildLoad2(e->builder, word, address, ""));
}

static void append_type(char *name, Type type)
{
    char *text = LLVMPrintTypeToString(type);
    size_t length = strlen(name);
    snprintf(name + length, MAX_NAME - length, "_%s", text);
    LLVMDisposeMessage(text);
    char *end = name + length;
    for (const char *c = end; *c; c++) {
        if (strchr("_0123456789abcdefghijklmnopqrstuvwxyz", *c)) {
            *end++ = *c;
        }
    }
    *end = '\0';
}

/* A callee must be compiled for its caller's CPU, and treat subnormals as its caller does. */
static const char *const inherited[] = {"target-cpu", "target-features", "denormal-fp-math",
                                        "denormal-fp-math-f32"};

static LLVMAttributeRef attribute_of(Value function, const char *key)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
}

static bool serves(Value function, Type signature, Value caller)
{
    for (size_t i = 0; i < COUNT(inherited); i++) {
        if (attribute_of(function, inherited[i]) != attribute_of(caller, inherited[i])) {
            return false;
        }
    }
    return LLVMGlobalGetValueType(function) == signature && !LLVMIsDeclaration(function);
}

void add_attribute(Emitter *e, Value function_or_call, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    (LLVMIsAFunction(function_or_call) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        function_or_call, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(e->context, kind, 0));
}

static Value declare(Emitter *e, const char *symbol, Type signature, Value caller)
{
    Value function = LLVMAddFunction(e->module, symbol, signature);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (targets(e, "spir")) {
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    }
    add_attribute(e, function, "nounwind");
    for (size_t i = 0; i < COUNT(inherited); i++) {
        if (attribute_of(caller, inherited[i])) {
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_of(caller, inherited[i]));
        }
    }
    return function;
}

static void define(Emitter *e, Value function, Body body, const void *data)
{
    Emitter inner = *e;
    inner.builder = LLVMCreateBuilderInContext(e->context);
    inner.result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    Value parameters[MAX_PARAMETERS];
    LLVMGetParams(function, parameters);
    enter(&inner, LLVMAppendBasicBlockInContext(e->context, function, "entry"));
    Value result = body(&inner, parameters, data);
    if (result) {
        LLVMBuildRet(inner.builder, result);
    } else {
        LLVMBuildRetVoid(inner.builder);
    }
    LLVMDisposeBuilder(inner.builder);
}

Value outline(Emitter *e, const char *name, Type result, Value *operands, unsigned count, Body body,
              const void *data)
{
    assert(count <= MAX_PARAMETERS);
    char stem[MAX_NAME];
    snprintf(stem, sizeof stem, PREFIX "%s", name);
    Type types[MAX_PARAMETERS];
    for (unsigned i = 0; i < count; i++) {
        types[i] = type_of(operands[i]);
        if (i == 0 || types[i] != types[i - 1]) {
            append_type(stem, types[i]);
        }
    }
    if (count == 0 || result != types[count - 1]) {
        append_type(stem, result);
    }
    Type signature = LLVMFunctionType(result, types, count, false);
    Value caller = LLVMGetBasicBlockParent(current_block(e));

    char symbol[MAX_NAME + 16];
    Value function = LLVMGetNamedFunction(e->module, stem);
    snprintf(symbol, sizeof symbol, "%s", stem);
    for (unsigned variant = 2; function && !serves(function, signature, caller); variant++) {
        snprintf(symbol, sizeof symbol, "%s_%u", stem, variant);
        function = LLVMGetNamedFunction(e->module, symbol);
    }
    if (!function) {
        function = declare(e, symbol, signature, caller);
        define(e, function, body, data);
    }
    Value call = LLVMBuildCall2(e->builder, signature, function, operands, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

Value sealed(Emitter *e, Value call)
{
    add_attribute(e, LLVMGetCalledValue(call), "noinline");
    add_attribute(e, LLVMGetCalledValue(call), "optnone");
    return call;
}

Block new_block(Emitter *e, const char *name)
{
    return LLVMAppendBasicBlockInContext(e->context, LLVMGetBasicBlockParent(current_block(e)), name);
}

Block current_block(Emitter *e)
{
    return LLVMGetInsertBlock(e->builder);
}

void enter(Emitter *e, Block block)
{
    /* SPIR-V wants each block after those that dominate it. */
    if (current_block(e) && current_block(e) != block && !LLVMGetFirstInstruction(block)) {
        LLVMMoveBasicBlockAfter(block, current_block(e));
    }
    LLVMPositionBuilderAtEnd(e->builder, block);
}

void jump(Emitter *e, Block to)
{
    LLVMBuildBr(e->builder, to);
}

void branch(Emitter *e, Value condition, Block if_true, Block if_false)
{
    LLVMBuildCondBr(e->builder, condition, if_true, if_false);
}

Value phi(Emitter *e, Type type)
{
    return LLVMBuildPhi(e->builder, type, "");
}

void phi_add(Value node, Value x, Block from)
{
    LLVMAddIncoming(node, &x, &from, 1);
}

void return_if(Emitter *e, Value condition, Value result)
{
    Guard guard = guard_begin(e, condition);
    LLVMBuildRet(e->builder, result);
    enter(e, guard.join);
}

Guard guard_begin(Emitter *e, Value condition)
{
    Guard guard = {.skipped = current_block(e), .taken = new_block(e, "then")};
    guard.join = new_block(e, "join");
    branch(e, condition, guard.taken, guard.join);
    enter(e, guard.taken);
    return guard;
}

void guard_end(Emitter *e, Guard *guard)
{
    guard->taken = current_block(e);
    jump(e, guard->join);
    enter(e, guard->join);
}

Value guard_value(Emitter *e, const Guard *guard, Value if_taken, Value if_skipped)
{
    Value node = phi(e, type_of(if_taken));
    phi_add(node, if_taken, guard->taken);
    phi_add(node, if_skipped, guard->skipped);
    return node;
}

Loop loop_begin(Emitter *e)
{
    Loop loop = {.before = current_block(e), .head = new_block(e, "loop")};
    jump(e, loop.head);
    enter(e, loop.head);
    return loop;
}

Value loop_variable(Emitter *e, const Loop *loop, Value start)
{
    Value node = phi(e, type_of(start));
    phi_add(node, start, loop->before);
    return node;
}

void loop_update(Emitter *e, Value variable, Value next)
{
    phi_add(variable, next, current_block(e));
}

void loop_while(Emitter *e, const Loop *loop, Value condition)
{
    Block done = new_block(e, "done");
    branch(e, condition, loop->head, done);
    enter(e, done);
}
