/* An instruction seen as an operation on operands, so that it can be emitted again on other types. */
#pragma once

#include "fallback/emitter.h"

enum {
    MAX_OPERANDS = 8
};

typedef struct {
    char operation[96]; /* "llvm.pow", "fptoui", "atomicrmw add" */
    Value instruction;
    Type result;
    Value operands[MAX_OPERANDS];
    unsigned count;
    int predicate;
} Site;

/* False for what is no operation: control flow, and calls of ordinary functions. */
bool site_read(Site *site, Value instruction);

bool site_is(const Site *site, const char *operation);
/* What follows `prefix` in the operation's name, or NULL. */
const char *site_after(const Site *site, const char *prefix);
bool site_is_intrinsic(const Site *site);
bool site_is_scalable(const Site *site);

/* Whether this LLVM has an intrinsic of just this name, which starts with "llvm." and has no type suffix. */
bool is_intrinsic_name(const char *name);

/* Makes it the instruction of that name if there is one, or else the intrinsic; "llvm." is optional. */
void site_rename(Site *site, const char *name);
/* The same for `name`, the end of the site's VP or constrained name, which is not always the plain one. */
void site_rename_plain(Site *site, const char *name);
/* Takes the predicate of an icmp or fcmp from the metadata string that spells it. */
void site_read_predicate(Site *site, Value metadata);
bool metadata_is(Value x, const char *text);

/* An atomic instruction as LLVM prints it, without its name and operands. For LLVMDisposeMessage(). */
char *atomic_text(Value instruction);

/* The type that the operation works on, and the type that it converts to, or NULL. */
Type site_type(const Site *site);
Type site_target_type(const Site *site);

/* Emits the site's operation. */
Value site_emit(Emitter *e, const Site *site);
/* Emits an operation on two values of one type, named as for site_rename(). */
Value combined(Emitter *e, const char *operation, Value x, Value y);

/* Calls a function, made as by outline(), in which `emit` sees the site with parameters for operands. */
Value site_outline(Emitter *e, const Site *site, const char *name,
                   Value (*emit)(Emitter *e, const Site *site));
