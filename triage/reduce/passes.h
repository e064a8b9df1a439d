/* The reducer's passes. A pass only proposes: reduce.c tests, and knows what is smaller. */
#pragma once

#include "codegen/target/target.h"
#include "ir/program.h"

/* A pass visits its chunks in a fixed order, and changes those in a range. */
typedef struct {
    Program *program;
    const Target *target;
    unsigned first;
    unsigned count;
    unsigned visited;
} Proposal;

/* Counts a chunk, and tells whether to change it. */
bool proposal_takes(Proposal *proposal);

typedef struct {
    void (*propose)(Proposal *proposal);
    bool is_one_at_a_time;
    bool is_for_small_programs;
} Pass;

/* From passes_code.c. */
void pass_drop_functions(Proposal *proposal);
void pass_take_first_branch(Proposal *proposal);
void pass_take_last_branch(Proposal *proposal);
void pass_drop_cases(Proposal *proposal);
void pass_return_early(Proposal *proposal);
void pass_merge_blocks(Proposal *proposal);
void pass_drop_instructions(Proposal *proposal);
void pass_drop_dead_code(Proposal *proposal);
void pass_forward_operand(Proposal *proposal);
void pass_return_value(Proposal *proposal);
void pass_operands_to_arguments(Proposal *proposal);
void pass_drop_parameters(Proposal *proposal);

/* From passes_text.c. */
void pass_drop_metadata(Proposal *proposal);
void pass_drop_globals(Proposal *proposal);
void pass_declare_globals(Proposal *proposal);
void pass_zero_initializers(Proposal *proposal);
void pass_keep_one_member(Proposal *proposal);
void pass_drop_decorations(Proposal *proposal);
void pass_drop_global_decorations(Proposal *proposal);
void pass_name_globals_plainly(Proposal *proposal);
void pass_simplify_calls(Proposal *proposal);
void pass_drop_function_attributes(Proposal *proposal);
void pass_drop_grouped_attributes(Proposal *proposal);
void pass_shorten_vectors(Proposal *proposal);
