#include "triage/judge/demands.h"

#include "base/text.h"

#include <string.h>

/* Operations that a C library or compiler runtime provides where the hardware does not. */
static const char routines[] = "frem pow powi exp exp2 exp10 log log2 log10 sin cos tan sincos sincospi asin "
                               "acos atan atan2 sinh cosh tanh lround "
                               "llround lrint llrint ldexp frexp modf sqrt fma rint nearbyint round "
                               "roundeven floor ceil trunc roundtozero";

bool demands_are_refused(const Outcome *outcome)
{
    return outcome->kind == KIND_DIAGNOSTIC ||
           (outcome->kind == KIND_FATAL && outcome->is_refusal &&
            !text_matches(outcome->message, "^(?:unable to|Broken|Found \\d)"));
}

static bool is_quadruple(const Type *type)
{
    return type->scalar == type_of("fp128");
}

static bool is_wide_integer(const Type *type)
{
    return type->scalar->kind == TYPE_INTEGER && type->scalar->bits > 64;
}

bool demands_routine(const Failure *failure, const Instruction *instruction)
{
    const Outcome *outcome = failure->outcome;
    if (outcome->kind == KIND_NO_LIBCALL) {
        return true;
    }
    /* A target with a C library calls the routine, so there it is no excuse. */
    if (!target_backend(&failure->request.target)->is_gpu || !instruction) {
        return false;
    }
    const char *dot = strrchr(instruction->operation, '.');
    bool is_routine = text_has_word(routines, dot ? dot + 1 : instruction->operation) &&
                      (dot || instruction_is(instruction, "frem"));
    bool is_wide = instruction_has_type(instruction, is_quadruple) ||
                   (text_matches(instruction->operation, "itofp|fpto[su]i|[su](?:div|rem)|atomic|cmpxchg") &&
                    instruction_has_type(instruction, is_wide_integer));
    bool is_data_movement =
        text_has_word("load store select freeze bitcast extractelement insertelement shufflevector call",
                      instruction->operation);
    /* "Do not know how to" is the type legalizer giving up before it would ask for a routine. */
    bool is_unhandled = strstr(outcome->message, "know how to") && !is_wide;
    return (is_routine || (is_wide && !is_data_movement)) && !is_unhandled && !demands_are_refused(outcome);
}

const Instruction *demands_find_target_intrinsic(const Failure *failure)
{
    for (Place at = {0}; program_next(failure->program, &at);) {
        if (target_owns_intrinsic(&failure->request.target, at.instruction->operation)) {
            return at.instruction;
        }
    }
    return NULL;
}

bool demands_scalable_vectors(const Program *program)
{
    g_autofree char *ir = program_text(program);
    return strstr(ir, "<vscale x ") != NULL;
}

bool demands_assembly(const Program *program)
{
    for (Place at = {0}; program_next(program, &at);) {
        if (instruction_is_assembly(at.instruction)) {
            return true;
        }
    }
    return false;
}

bool demands_rare_space(const Failure *failure)
{
    g_autofree char *ir = program_text(failure->program);
    for (const RareSpace *space = target_backend(&failure->request.target)->rare_spaces;
         space && space->number; space++) {
        if (strstr(ir, type_pointer(space->number)->text)) {
            return true;
        }
    }
    return false;
}
