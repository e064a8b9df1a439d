/* Floats of every PTX type. A double holds any of them exactly. */
#pragma once

#include "values/ptx/opcode.h"

double ptx_real_value(const PtxType *type, guint64 bits);
/* The same for an instruction's input, which .ftz may flush. */
double ptx_real_input(const PtxOpcode *opcode, const PtxType *type, guint64 bits);
/* An instruction's result in its first type, after rounding, .ftz, .sat and .relu. */
guint64 ptx_real_result(const PtxOpcode *opcode, double value);
guint64 ptx_real_exact_result(const PtxOpcode *opcode, const mpfr_t value);

bool ptx_real_is_subnormal(const PtxType *type, guint64 bits);
guint64 ptx_real_add(const PtxOpcode *opcode, const guint64 *x);
