/* Reads a module of PTX. */
#pragma once

#include "values/ptx/module.h"

/* Never fails: what is not understood is left out, and stops only the code that comes to need it. */
PtxModule *ptx_parse(GBytes *text);
