/* The IR that stands for a runtime routine in the program, and the IR that tries it. */
#pragma once

#include "values/native/service.h"

/* The ways in which a back end may pass its values, which LLVM has changed more than once. */
guint stub_convention_count(const Service *service);
/* Unless the routine has a body, it leaves its arguments in the mailbox and asks `question`. */
char *stub_text(const Service *service, guint convention, guint question);
/* A function that only asks. */
char *stub_missing_text(const char *name, guint question);

/* The forms of an operation. Some routines are called only to save space, or only for strict arithmetic. */
typedef enum {
    TRIAL_PLAIN,
    TRIAL_SMALL,
    TRIAL_STRICT,
    TRIAL_STRICT_ROUNDED,
    TRIAL_FORM_COUNT
} TrialForm;

/*
 * A routine `name` that does the service's operation on values at `a`, a mailbox's slot apart, and stores the
 * result at `b`. The IR is invalid if the operation has no such form.
 */
char *stub_trial_text(const Service *service, const char *name, TrialForm form);
const char *stub_trial_parameters(const Service *service);
Format stub_trial_result(const Service *service);
