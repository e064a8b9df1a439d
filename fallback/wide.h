/* Products and dividends of twice a type's width, held as two values of that type. */
#pragma once

#include "fallback/emitter.h"

typedef struct {
    Value high, low;
} Wide;

Wide full_product(Emitter *e, Value x, Value y, bool is_signed);

/* The unsigned quotient, or the remainder, of high:low by `divisor`, with no division instruction. The value
 * is arbitrary unless high < divisor. */
Value long_division(Emitter *e, Value high, Value low, Value divisor, bool remainder);
