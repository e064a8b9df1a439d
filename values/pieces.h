/* Compiles many candidates to a module, and leaves out those that fail. */
#pragma once

#include "values/candidate.h"

/* Of GBytes. Each candidate that was not dealt with before now has been, or has its piece. */
GPtrArray *pieces_compile(const Request *request, const GPtrArray *candidates);
