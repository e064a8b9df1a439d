/* The steps that move lanes about. Most know beforehand where each lane of the result comes from. */
#include "values/reference/machine.h"

#include "ir/literal.h"

#include <string.h>

/* A lane of an operand; one that is not there gives LANE_ANY. */
typedef struct {
    unsigned operand;
    guint64 lane;
} Origin;

static bool run_rearrangement(Machine *machine, const Step *step)
{
    (void)machine;
    for (unsigned i = 0; i < step->result->count; i++) {
        const Origin *origin = &g_array_index(step->numbers, Origin, i);
        const Value *from = origin->operand < step->operand_count ? step->operands[origin->operand] : NULL;
        step->result->lanes[i] = from && origin->lane < from->count ? from->lanes[origin->lane] : (Lane){0};
        if (step->instruction->flags & FLAG_FAST) {
            step->result->lanes[i] =
                calculation_pass(step->result->lanes[i], lanes_type(step->result->type, i), step->flags);
        }
    }
    return true;
}

/* `number` is what the operation's immediates come to. */
typedef Origin Mapping(const Step *step, guint64 number, unsigned lane);

static bool rearrange(Step *step, unsigned operand_count, Mapping *mapping, guint64 number)
{
    if (step->operand_count < operand_count || !step->operands[0]->count) {
        return false;
    }
    step->action = run_rearrangement;
    step->numbers = g_array_new(FALSE, FALSE, sizeof(Origin));
    for (unsigned lane = 0; lane < step->result->count; lane++) {
        Origin origin = mapping(step, number, lane);
        g_array_append_val(step->numbers, origin);
        const Value *from = origin.operand < step->operand_count ? step->operands[origin.operand] : NULL;
        if (from && origin.lane < from->count &&
            lanes_type(from->type, origin.lane) != lanes_type(step->result->type, lane)) {
            return false;
        }
    }
    return true;
}

static Origin shifted(const Step *step, guint64 start, unsigned lane)
{
    (void)step;
    return (Origin){0, start + lane};
}

static Origin inserted(const Step *step, guint64 start, unsigned lane)
{
    return lane >= start && lane - start < step->operands[1]->count ? (Origin){1, lane - start}
                                                                    : (Origin){0, lane};
}

/* In the two operands joined. */
static Origin spliced(const Step *step, guint64 start, unsigned lane)
{
    unsigned count = step->operands[0]->count;
    return start + lane < count ? (Origin){0, start + lane} : (Origin){1, start + lane - count};
}

static Origin shuffled(const Step *step, guint64 unused, unsigned lane)
{
    (void)unused;
    const Lane *index = &step->operands[2]->lanes[lane];
    return spliced(step, index->kind == LANE_EXACT ? index->bits.word[0] : G_MAXUINT, 0);
}

static Origin reversed(const Step *step, guint64 unused, unsigned lane)
{
    (void)unused;
    return (Origin){0, step->result->count - 1 - lane};
}

static Origin interleaved(const Step *step, guint64 unused, unsigned lane)
{
    (void)unused;
    return (Origin){lane % step->operand_count, lane / step->operand_count};
}

static Origin deinterleaved(const Step *step, guint64 parts, unsigned lane)
{
    guint64 each = step->result->count / parts;
    return (Origin){0, lane % each * parts + lane / each};
}

/* The value of a constant last operand, or G_MAXUINT64. */
static guint64 immediate(const Step *step)
{
    const Value *last = step->operand_count ? step->operands[step->operand_count - 1] : NULL;
    return last && last->count == 1 && !*last->name && lane_is_below(last->lanes, G_MAXUINT64)
               ? last->lanes->bits.word[0]
               : G_MAXUINT64;
}

static bool prepare_member(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    g_autoptr(GArray) indices = literal_indices(step->instruction);
    const Type *type = step->operand_count ? step->operands[0]->type : NULL;
    guint64 start = 0;
    for (guint i = 0; type && i < indices->len; i++) {
        unsigned index = g_array_index(indices, unsigned, i);
        for (unsigned before = 0; before < index && type_member(type, before); before++) {
            start += lanes_count(type_member(type, before));
        }
        type = type_member(type, index);
    }
    return type && (*step->operation == 'i' ? rearrange(step, 2, inserted, start)
                                            : rearrange(step, 1, shifted, start));
}

static bool prepare_shuffle(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    return step->operand_count == 3 && !*step->operands[2]->name && rearrange(step, 3, shuffled, 0);
}

static bool prepare_copy(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    return rearrange(step, 1, shifted, 0);
}

static bool prepare_intrinsic(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    const char *name = step->operation + strlen("llvm.vector.");
    guint64 number = immediate(step);
    unsigned count = step->result->count;
    if (g_str_equal(name, "reverse")) {
        return rearrange(step, 1, reversed, 0);
    }
    if (g_str_has_prefix(name, "interleave")) {
        return rearrange(step, 2, interleaved, 0);
    }
    if (g_str_has_prefix(name, "deinterleave")) {
        unsigned parts = step->result->type->count;
        return parts && count >= parts && rearrange(step, 1, deinterleaved, parts);
    }
    if (g_str_equal(name, "splice")) {
        gint64 start = (gint32)number < 0 ? (gint64)count + (gint32)number : (gint32)number;
        return number <= G_MAXUINT32 && start >= 0 && start < count && rearrange(step, 3, spliced, start);
    }
    bool is_insertion = g_str_equal(name, "insert");
    if (step->operand_count != (is_insertion ? 3U : 2U) || number > MAX_LANES) {
        return false;
    }
    return number + (is_insertion ? step->operands[1]->count : count) <= step->operands[0]->count &&
           rearrange(step, 2, is_insertion ? inserted : shifted, number);
}

static bool run_extraction(Machine *machine, const Step *step)
{
    (void)machine;
    const Value *vector = step->operands[0];
    const Lane *index = step->operands[1]->lanes;
    *step->result->lanes =
        lane_is_below(index, vector->count) ? vector->lanes[index->bits.word[0]] : (Lane){0};
    return true;
}

static bool run_insertion(Machine *machine, const Step *step)
{
    (void)machine;
    Value *vector = step->result;
    const Lane *index = step->operands[2]->lanes;
    if (lane_is_below(index, vector->count)) {
        memmove(vector->lanes, step->operands[0]->lanes, vector->count * sizeof(Lane));
        vector->lanes[index->bits.word[0]] = *step->operands[1]->lanes;
    } else {
        memset(vector->lanes, 0, vector->count * sizeof(Lane));
    }
    return true;
}

static bool prepare_element(Machine *machine, Body *body, Step *step)
{
    (void)machine;
    (void)body;
    bool is_insertion = *step->operation == 'i';
    step->action = is_insertion ? run_insertion : run_extraction;
    return step->operand_count == (is_insertion ? 3U : 2U) && type_is_vector(step->operands[0]->type) &&
           step->operands[step->operand_count - 1]->type->kind == TYPE_INTEGER &&
           (is_insertion ? step->operands[1] : step->result)->type == step->operands[0]->type->scalar;
}

const StepKind vector_steps[] = {
    {"extractvalue insertvalue", prepare_member},
    {"extractelement insertelement", prepare_element},
    {"shufflevector", prepare_shuffle},
    /* What freeze makes of poison is anything too. */
    {"freeze llvm.expect llvm.expect.with.probability llvm.arithmetic.fence", prepare_copy},
    {"llvm.vector.reverse llvm.vector.interleave? llvm.vector.deinterleave? llvm.vector.splice "
     "llvm.vector.insert "
     "llvm.vector.extract",
     prepare_intrinsic},
    {0},
};
