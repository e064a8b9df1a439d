/* The inside of the reference: a function is prepared once, as steps on values, and then run for each input.
 */
#pragma once

#include "values/reference/calculation.h"
#include "values/reference/contract.h"
#include "values/reference/memory.h"

#include "ir/program.h"

/* A register, a constant or a label. There is no recursion, so each needs room only once. */
typedef struct {
    const char *name; /* "" for a constant */
    const Type *type;
    unsigned count;
    guint first_step;  /* of a label */
    bool has_lifetime; /* an alloca that is dead until a marker says otherwise */
    Lane lanes[];
} Value;

typedef struct Machine Machine;
typedef struct Step Step;
typedef struct Body Body;

/* False if there is no claim for these inputs. */
typedef bool Action(Machine *machine, const Step *step);

struct Step {
    Action *action;
    const Instruction *instruction;
    const char *operation; /* for a vp or a constrained intrinsic, the plain one that it stands for */
    unsigned flags;
    Value *result; /* never NULL; without lanes for void */
    Value **operands;
    unsigned operand_count;
    const Value *mask, *length; /* which lanes are enabled; each may be NULL */
    Contract *contracts;        /* a call's, one for each operand and then the result's; or a load's one */
    unsigned contract_count;

    /* What the action makes of these is its own affair. */
    Calculation *calculation;
    GArray *numbers;
    const Type *type;
    size_t alignment;
    Value *spare;
    Body *callee;
    unsigned denied;
};

struct Body {
    const Function *function;
    Rules rules;
    unsigned denied;
    bool is_ready;
    GHashTable *names;   /* to Value */
    GPtrArray *values;   /* it owns them; the parameters come first */
    Contract *contracts; /* one for each parameter, and then the result's */
    const Type *result;
    GArray *steps;
};

typedef struct {
    const Body *body;
    const Value *block;
    guint next_step;
    const Value *returned;
} Frame;

struct Machine {
    const Program *program;
    Rules rules;
    Memory *memory;
    GHashTable *bodies;   /* by Function */
    GHashTable *globals;  /* from a name to the number of its object */
    GPtrArray *constants; /* of Datum */
    guint64 seed;
    const char *reason; /* why it could not be prepared */

    Frame *frame;
    guint64 work, work_limit;
    bool has_signalling_nan;
    GPtrArray *trace;
};

/* Gives the step its action. False if the instruction is not of a form that is known. */
typedef bool Preparer(Machine *machine, Body *body, Step *step);

typedef struct {
    const char *operations; /* globs */
    Preparer *prepare;
    bool has_vp_form;
} StepKind;

/* Each table ends with a row of zeros. */
extern const StepKind arithmetic_steps[], vector_steps[], memory_steps[], flow_steps[];
bool step_prepare_lanewise(Machine *machine, Body *body, Step *step);

/* Sets the machine's reason, unless it has one. Always false. */
G_GNUC_PRINTF(2, 3) bool machine_refuse(Machine *machine, const char *format, ...);
/* The function's body, which is prepared on the first call; or NULL. */
Body *machine_prepare(Machine *machine, const Function *function);
void body_free(Body *body);
Value *body_add_value(Body *body, const Type *type);

/* Runs a body whose parameters are set. Gives what it returned, or NULL if there is no claim. */
const Value *machine_call(Machine *machine, const Body *body, const Step *call);
/* Whether that lane of a step with a mask is enabled: LANE_EXACT with 0 or 1, or else not known. */
Lane step_enables(const Step *step, unsigned lane);
/* Whether its length is one that is allowed. */
bool step_has_valid_length(const Step *step, unsigned lanes);
