/* The IR that stands for a runtime routine in the program, and the IR that tries it. */
#pragma once

#include "values/native/service.h"

/* The ways in which a back end may pass its values, which LLVM has changed more than once. */
guint stub_convention_count(const Service *service);
/* Unless the routine has a body, it leaves its arguments in the mailbox and asks `question`. */
char *stub_text(const Service *service, guint convention, guint question);
/* A function that only asks. */
char *stub_missing_text(const char *name, guint question);

/*
 * A routine `name` that does the service's operation on values at `a`, a mailbox's slot apart, and stores the
 * result at `b`. Its letters are as in a signature, but `b` is a byte.
 */
char *stub_trial_text(const Service *service, const char *name, bool is_small);
const char *stub_trial_parameters(const Service *service);
Format stub_trial_result(const Service *service);
