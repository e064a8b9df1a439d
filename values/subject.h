/* What is compared with the reference, and the names for what can be found. */
#pragma once

#include "base/json.h"
#include "ir/program.h"

#define ORACLE_VALUES "values"

/* The signatures of wrong code, gravest first. */
#define WRONG_RESULT "wrong result"
#define WRONG_STORE "stray store"
#define WRONG_TRAP "trap"
#define WRONG_DENORMAL "flushed denormal"
#define WRONG_NAN "wrong NaN" /* only a NaN's bits differ, or it takes a signalling NaN */

typedef struct {
    const Program *program; /* each of its functions that no other calls is tried */
    /* If set, this is compiled and run in the program's place. It has the same functions, perhaps with
     * helpers, and its elementary functions must be within 1 ULP. */
    const Program *substitute;
    const json_t
        *witness; /* of the failure that it was reduced from, whose values are tried first; or NULL */
} Subject;

/* Whether the signature names a class of values that is mishandled, whatever the operation. */
static inline bool wrong_is_of_values(const char *signature)
{
    return g_str_equal(signature, WRONG_DENORMAL) || g_str_equal(signature, WRONG_NAN);
}
