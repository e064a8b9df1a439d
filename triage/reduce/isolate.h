/* Finds the one operation that fails alone as the whole program does: most failures have one. */
#pragma once

#include "generator/steering.h"
#include "triage/failure.h"

/*
 * On success the failure's program is that operation alone. A campaign gives its `steering`: what that has
 * often seen compile is skipped, and IR that a pass has broken may be broken in another way.
 */
bool isolate_culprit(Failure *failure, const Steering *steering);
