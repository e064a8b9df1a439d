/* The nearest things to a failure that compile, which tell a maintainer where to look. */
#pragma once

#include "triage/failure.h"

/* Phrases that go on from "It compiles", such as "at `-O0`". Each was run. */
GStrv variants_that_compile(const Failure *failure, bool *has_other_types);
