/* Edits that give the instruction under test operands with no definite value. */
#pragma once

#include "values/accuracy/kernel.h"

enum {
    MAX_SITE_OPERANDS = 6,
    NOISE_COPIES = 16,
    EVERY_OPERAND = -1
};

/* While a kernel runs, it flips the bits of each operand that are set here. */
typedef struct {
    int operand_count;
    struct {
        int width, lanes; /* of the instruction's operand; width is 0 if it is left alone */
        Bits copies[NOISE_COPIES];
        LLVMValueRef load;
    } operands[MAX_SITE_OPERANDS];
} Noise;

/* The operands take the first copy of the noise. NOISE must outlive the kernel. */
KernelEdits indefinite_noisy(Noise *noise);
/* Until it is frozen, each use of an operand takes another copy: what undef allows, done on purpose. A branch
 * on such a value is a fault. */
KernelEdits indefinite_wavering(Noise *noise);

typedef struct {
    int operand; /* or EVERY_OPERAND; a vector */
    int lane;
    bool is_undef;
    bool clears_result; /* that lane of each result is computed, and then made 0 */
    Bits scratch;
} Spoil;

/* One lane is the constant poison or undef. SPOIL must outlive the kernel. */
KernelEdits indefinite_spoiled(Spoil *spoil);
