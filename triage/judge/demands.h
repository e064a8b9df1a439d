/* What a failing program asks of its target, as far as that can be read off it. */
#pragma once

#include "triage/failure.h"

/* Whether the back end declined with a message of its own. */
bool demands_are_refused(const Outcome *outcome);
/* One that the target cannot call. `instruction`, the culprit, may be NULL. */
bool demands_routine(const Failure *failure, const Instruction *instruction);
const Instruction *demands_find_target_intrinsic(const Failure *failure);
bool demands_scalable_vectors(const Program *program);
bool demands_assembly(const Program *program);
bool demands_rare_space(const Failure *failure);
