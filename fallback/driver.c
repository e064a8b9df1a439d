/* Finds the requested operations in a module and replaces them, round after round, until none is left. */
#include "fallback/isel_fallback.h"
#include "fallback/ordering.h"
#include "fallback/rewrite.h"

#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far more than the longest chain of expansions that bring in one another. */
enum {
    MAX_ROUNDS = 24,
    MAX_TYPE_TEXT = 256
};

typedef struct Record {
    IselFallbackEntry entry;
    struct Record *next;
    char operation[sizeof((Site){0}).operation];
    char type[MAX_TYPE_TEXT];
} Record;

struct IselFallbackReport {
    Record *first;
};

typedef struct {
    Emitter emitter;
    const IselFallbackRequest *requests;
    size_t request_count;
    IselFallbackReport *report;
    bool only_surveys, last_round, out_of_memory;
} Driver;

static void describe_types(char *text, Type type, Type target)
{
    char *from = LLVMPrintTypeToString(type);
    char *to = target ? LLVMPrintTypeToString(target) : NULL;
    snprintf(text, MAX_TYPE_TEXT, "%s%s%s", from, to ? " to " : "", to ? to : "");
    LLVMDisposeMessage(from);
    LLVMDisposeMessage(to);
}

static bool spells(const char *wanted, Type type, Type target)
{
    char text[MAX_TYPE_TEXT];
    describe_types(text, type, target);
    return strcmp(text, wanted) == 0;
}

static bool names_types(const char *wanted, Type type, Type target)
{
    return spells(wanted, type, target) ||
           (target && (spells(wanted, type, NULL) || spells(wanted, target, NULL)));
}

static bool names_operation(Driver *driver, const IselFallbackRequest *request, const Site *site)
{
    const char *wanted = request->operation;
    if (strcmp(wanted, "all") == 0) {
        return rewrite_by_default(&driver->emitter, site);
    }
    if (site_is_intrinsic(site)) {
        return site_is(site, wanted) || strcmp(site_after(site, "llvm."), wanted) == 0;
    }
    /* Among "floor" and "ceil", "trunc" does not mean the instruction. */
    if (site_is(site, "trunc") && !request->type) {
        return false;
    }
    return site_is(site, wanted) || (strcmp(wanted, "atomicrmw") == 0 && site_after(site, wanted));
}

static bool is_requested(Driver *driver, const Site *site)
{
    for (size_t i = 0; i < driver->request_count; i++) {
        const IselFallbackRequest *request = &driver->requests[i];
        if (!names_operation(driver, request, site)) {
            continue;
        }
        Type type = site_type(site);
        Type target = site_target_type(site);
        if (!request->type || names_types(request->type, type, target) ||
            names_types(request->type, scalar_of(type), target ? scalar_of(target) : NULL)) {
            return true;
        }
    }
    return false;
}

static void record(Driver *driver, const Site *site, Rewrite done)
{
    char type[MAX_TYPE_TEXT];
    describe_types(type, site_type(site), site_target_type(site));
    Record **link = &driver->report->first;
    for (; *link; link = &(*link)->next) {
        IselFallbackEntry *entry = &(*link)->entry;
        if (site_is(site, entry->operation) && strcmp(entry->type, type) == 0 &&
            entry->expansion == done.expansion && entry->refusal == done.refusal) {
            entry->count++;
            return;
        }
    }
    Record *added = calloc(1, sizeof *added);
    if (!added) {
        driver->out_of_memory = true;
        return;
    }
    memcpy(added->operation, site->operation, sizeof added->operation);
    memcpy(added->type, type, sizeof added->type);
    added->entry = (IselFallbackEntry){added->operation, added->type, done.expansion, done.refusal, 1};
    *link = added;
}

/* Each round meets what stays again, so only the last one's count is right. */
static void forget_refusals(IselFallbackReport *report)
{
    for (Record **link = &report->first; *link;) {
        Record *current = *link;
        if (current->entry.refusal) {
            *link = current->next;
            free(current);
        } else {
            link = &current->next;
        }
    }
}

static void erase_unused_struct(Value x)
{
    while (LLVMIsAInsertValueInst(x) && !LLVMGetFirstUse(x)) {
        Value rest = LLVMGetOperand(x, 0);
        LLVMInstructionEraseFromParent(x);
        x = rest;
    }
}

/* Hands the members of a struct result straight to their readers: SPIR-V often fails on the struct itself. */
static void forward_members(Emitter *e, Value instruction, Value value)
{
    for (LLVMUseRef next, use = LLVMGetFirstUse(instruction); use; use = next) {
        next = LLVMGetNextUse(use);
        Value user = LLVMGetUser(use);
        if (LLVMIsAExtractValueInst(user) && LLVMGetNumIndices(user) == 1) {
            LLVMReplaceAllUsesWith(user, member(e, value, LLVMGetIndices(user)[0]));
            LLVMInstructionEraseFromParent(user);
        }
    }
}

/* Returns the instruction that now follows. */
static Value replace(Emitter *e, const Site *site, Value value)
{
    Value callee = site_is_intrinsic(site) ? LLVMGetCalledValue(site->instruction) : NULL;
    if (value) {
        forward_members(e, site->instruction, value);
        LLVMReplaceAllUsesWith(site->instruction, value);
        erase_unused_struct(value);
    }
    Value next = LLVMGetNextInstruction(site->instruction);
    LLVMInstructionEraseFromParent(site->instruction);
    if (callee && !LLVMGetFirstUse(callee)) {
        LLVMDeleteFunction(callee);
    }
    return next;
}

/* Visits the instruction at the cursor, and moves the cursor on. */
static bool visit(Driver *driver, Value *cursor)
{
    Value instruction = *cursor;
    *cursor = LLVMGetNextInstruction(instruction);
    Site site;
    if (!site_read(&site, instruction)) {
        return false;
    }
    if (driver->only_surveys) {
        record(driver, &site, (Rewrite){0});
    }
    if (!is_requested(driver, &site) || ordering_is_relaxed(&driver->emitter, instruction)) {
        return false;
    }
    Emitter *e = &driver->emitter;
    LLVMPositionBuilderBefore(e->builder, instruction);
    LLVMSetCurrentDebugLocation2(e->builder, LLVMInstructionGetDebugLoc(instruction));
    Rewrite done = driver->last_round ? (Rewrite){.refusal = "the requested expansions need one another"}
                                      : rewrite(e, &site);
    record(driver, &site, done);
    if (done.expansion) {
        *cursor = replace(e, &site, done.value);
    }
    return done.expansion != NULL;
}

static bool run_round(Driver *driver)
{
    bool changed = false;
    forget_refusals(driver->report);
    for (Value function = LLVMGetFirstFunction(driver->emitter.module); function;
         function = LLVMGetNextFunction(function)) {
        for (Block block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
            for (Value cursor = LLVMGetFirstInstruction(block); cursor;) {
                changed |= visit(driver, &cursor);
            }
        }
    }
    return changed;
}

static IselFallbackReport *run(Driver driver, LLVMModuleRef module)
{
    driver.report = calloc(1, sizeof *driver.report);
    if (!driver.report) {
        return NULL;
    }
    LLVMContextRef context = LLVMGetModuleContext(module);
    void *outlined = NULL;
    driver.emitter = (Emitter){context, module, LLVMCreateBuilderInContext(context), &outlined};
    for (unsigned round = 1; run_round(&driver); round++) {
        driver.last_round = round == MAX_ROUNDS;
    }
    outline_forget_all(&driver.emitter);
    LLVMDisposeBuilder(driver.emitter.builder);
    if (driver.out_of_memory) {
        isel_fallback_report_free(driver.report);
        return NULL;
    }
    return driver.report;
}

IselFallbackReport *isel_fallback_expand(LLVMModuleRef module, const IselFallbackRequest *requests,
                                         size_t count)
{
    return run((Driver){.requests = requests, .request_count = count}, module);
}

IselFallbackReport *isel_fallback_survey(LLVMModuleRef module)
{
    return run((Driver){.only_surveys = true}, module);
}

bool isel_fallback_is_operation(const char *operation)
{
    Site site = {0};
    site_rename(&site, operation);
    if (!site_is_intrinsic(&site) || is_elementwise(&site) || is_atomic_operation(operation) ||
        strcmp(operation, "all") == 0) {
        return true;
    }
    return is_intrinsic_name(site.operation);
}

const IselFallbackEntry *isel_fallback_report_entry(const IselFallbackReport *report, size_t index)
{
    const Record *current = report->first;
    for (; current && index; index--) {
        current = current->next;
    }
    return current ? &current->entry : NULL;
}

void isel_fallback_report_free(IselFallbackReport *report)
{
    for (Record *next, *current = report ? report->first : NULL; current; current = next) {
        next = current->next;
        free(current);
    }
    free(report);
}
