#include "triage/judge/langref.h"

#include "generator/catalogue/hints.h"

enum {
    MAX_SLOTS = 8
};

static const Type *find_mangled(const Instruction *call, const char *mangled)
{
    for (unsigned i = 0; i <= call->operand_count; i++) {
        const Type *type = i ? call->operands[i - 1].type : call->type;
        if (type && g_str_equal(type_mangled(type), mangled)) {
            return type;
        }
    }
    return NULL;
}

/* Its overloaded types are those that its name spells out. */
static char *objection_to(const Instruction *call)
{
    const char *suffix = call->callee + 1 + strlen(call->operation);
    g_auto(GStrv) names = g_strsplit(suffix + (*suffix == '.'), ".", MAX_SLOTS);
    const Type *types[MAX_SLOTS + 1] = {0};
    unsigned count = 0;
    while (names[count] && (types[count] = find_mangled(call, names[count]))) {
        count++;
    }
    if (names[count] || hints_has_meaning(call->operation, types, count)) {
        return NULL;
    }
    return g_strdup_printf("The LangRef does not allow %s on %s, though the verifier lets it through.",
                           call->operation, instruction_types(call));
}

char *langref_objection(const Program *program)
{
    char *objection = NULL;
    for (Place at = {0}; !objection && program_next(program, &at);) {
        objection =
            g_str_has_prefix(at.instruction->operation, "llvm.") ? objection_to(at.instruction) : NULL;
    }
    return objection;
}
