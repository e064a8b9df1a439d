/* Learns a library's intrinsics from the library itself, so that a fork's own need no list here. */
#pragma once

#include "codegen/compiler.h"

/*
 * An array with {name, target, declarations, choices} for each generic intrinsic and each of the target's.
 * `choices` has, for each parameter, null or the accepted values with | between. One that cannot be called
 * has a `reason` instead.
 */
json_t *discover_intrinsics(Compiler *compiler, const Target *target, GError **error);
