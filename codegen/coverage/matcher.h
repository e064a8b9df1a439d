/* Coverage of SelectionDAG's matcher table, from a libLLVM that was built without instrumentation. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MATCHER_POSITIONS (1u << 23)

/* `node` is the SDNode that is being matched. */
typedef void (*MatcherHit)(uint32_t position, const void *node);

/* Patches this process's copy of `library` (a dlopen handle), once and for good; children inherit it.
 *
 * `seen` is MATCHER_POSITIONS bytes, owned by the caller. Whenever the matcher fetches the opcode at a table
 * offset whose byte in `seen` is 0, the hook sets that byte to 1 and calls on_first_hit, an ordinary
 * C function. The caller clears bytes to hear of them again. Each back end has its own table, so offsets
 * compare only within one. Only one thread may compile at a time.
 *
 * exercise(context) must compile the same small module with SelectionDAG each time, so that the hook can
 * find and test its address. That leaves `seen`, which must start all zero, as it was, and does not call
 * on_first_hit. On failure the code is left as it was and *why_not is a static string. */
bool matcher_install(void *library, uint8_t *seen, MatcherHit on_first_hit, void (*exercise)(void *),
                     void *context, const char **why_not);
