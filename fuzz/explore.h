/* The built-in engine. */
#pragma once

#include "fuzz/campaign.h"

bool explore_work(const Shift *shift, GError **error);
