/* The ORACLE and INPUT lines of a case file. Letter case counts; spaces and a colon do not. */
#pragma once

#include "base/error.h"
#include "base/json.h"

/* The names on all its ORACLE lines, with commas between; NULL if it has none. */
char *directives_oracles(const char *text);
/* The witness that its INPUT lines give, with just its inputs; or NULL. */
json_t *directives_witness(const char *text);
/* Whether each INPUT line is well formed and fits a parameter of `ir`. One that is not would hide the
 * failure. */
bool directives_check_inputs(const char *text, const char *ir, GError **error);
