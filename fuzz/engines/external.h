/* The engines that are programs of their own: afl-fuzz and libFuzzer. Each lane runs one. */
#pragma once

#include "fuzz/engine.h"

bool external_check_afl(GError **error);
bool external_work_afl(const Instance *instance, GError **error);

bool external_check_libfuzzer(GError **error);
bool external_work_libfuzzer(const Instance *instance, GError **error);
