/* Constrained floating point as the plain operation, where the constraints allow it. */
#include "fallback/platform.h"
#include "fallback/rewrite.h"

#include <stdio.h>
#include <string.h>

/* PTX and SPIR-V have no rounding-mode register and no traps. */
static bool has_fixed_environment(Emitter *e)
{
    return targets(e, "nvptx") || targets(e, "spir");
}

static const char *objection(Emitter *e, const Site *site)
{
    bool fixed = has_fixed_environment(e);
    for (unsigned i = 0; i < site->count; i++) {
        Value x = site->operands[i];
        if (metadata_is(x, "fpexcept.strict") ||
            (metadata_is(x, "fpexcept.maytrap") && !fixed && !targets(e, "amdgcn"))) {
            return "strict floating point: the expansion would not raise the same exceptions";
        }
        if (metadata_is(x, "round.dynamic")
                ? !fixed
                : metadata_is(x, "round.upward") || metadata_is(x, "round.downward") ||
                      metadata_is(x, "round.towardzero") || metadata_is(x, "round.tonearestaway")) {
            return "strict floating point: the expansion would not follow the rounding mode";
        }
    }
    return NULL;
}

Rewrite rewrite_constrained(Emitter *e, const Site *site)
{
    const char *name = site_after(site, "llvm.experimental.constrained.");
    if (!name) {
        return (Rewrite){0};
    }
    if (objection(e, site)) {
        return (Rewrite){.refusal = objection(e, site)};
    }
    Site plain = *site;
    site_rename(&plain, strcmp(name, "trunc") == 0   ? "llvm.trunc"
                        : strcmp(name, "fcmps") == 0 ? "fcmp"
                                                     : name);
    if (!is_elementwise(&plain)) {
        return (Rewrite){0};
    }
    while (LLVMGetTypeKind(type_of(plain.operands[plain.count - 1])) == LLVMMetadataTypeKind) {
        plain.count--;
    }
    if (site_is(&plain, "fcmp")) {
        site_read_predicate(&plain, site->operands[2]);
    }
    /* A strictfp function may hold no plain floating point, but it may call a function that does. */
    char symbol[64];
    snprintf(symbol, sizeof symbol, plain.predicate ? "plain_%.40s%d" : "plain_%.40s", name, plain.predicate);
    Value call = site_outline(e, &plain, symbol, site_emit);
    add_attribute(e, call, "strictfp");
    return (Rewrite){"unconstrain", call};
}
