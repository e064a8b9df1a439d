#include "generator/mutate/related.h"

#include "generator/random.h"

#include <string.h>

enum {
    NEIGHBOURS = 8, /* of a target intrinsic, to each side in the library's order */
    MAX_CANDIDATES = 30,
};

static unsigned likeness(const char *a, const char *b)
{
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    unsigned count = 0;
    for (size_t i = 0; i < MIN(a_length, b_length); i++) {
        count += (a[i] == b[i]) + (a[a_length - 1 - i] == b[b_length - 1 - i]);
    }
    return count;
}

const GPtrArray *related_list(const Builder *builder, const Instruction *instruction)
{
    Catalogue *catalogue = builder->generator->catalogue;
    const Intrinsic *intrinsic = catalogue_find_intrinsic(catalogue, instruction->operation);
    const Type *type = instruction->operand_count ? instruction->operands[0].type : instruction->type;
    if (!intrinsic) {
        return catalogue_instruction_forms(catalogue,
                                           instruction_is(instruction, "load") ? instruction->type : type);
    }
    if (!intrinsic->is_target) {
        return catalogue_intrinsic_forms(catalogue, type);
    }
    const GPtrArray *all = catalogue_intrinsics(catalogue);
    guint position = intrinsic->position + random_below(builder->random, 2 * NEIGHBOURS + 1) - NEIGHBOURS;
    const Intrinsic *neighbour = position < all->len ? all->pdata[position] : intrinsic;
    return neighbour->is_target ? neighbour->forms : NULL;
}

const Form *related_choose_similar(const Builder *builder, const Instruction *instruction)
{
    const GPtrArray *related = related_list(builder, instruction);
    const Form *best = NULL;
    unsigned wanted = 1 + random_below(builder->random, MAX_CANDIDATES);
    for (unsigned tries = 0, found = 0; related && related->len && tries < 200 && found < wanted; tries++) {
        const Form *form = random_element(builder->random, related);
        if (form->result == instruction->type && form->operands->len == instruction->operand_count &&
            form->cost <= BUILDER_TOLERABLE_COST) {
            found++;
            bool is_better = !best || likeness(form->operation, instruction->operation) >
                                          likeness(best->operation, instruction->operation);
            best = is_better && form->operation != instruction->operation ? form : best;
        }
    }
    return best;
}
