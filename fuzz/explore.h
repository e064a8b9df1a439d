/* The built-in engine. */
#pragma once

#include "fuzz/campaign.h"
#include "fuzz/harvest.h"
#include "generator/generator.h"

bool explore_work(const Shift *shift, GError **error);

/* For the other engines too. This lane's share of the user's programs. */
GPtrArray *explore_list_seeds(const Shift *shift, const Arena *arena);
/* A new program, of the sizes and kinds that pay best. */
Program *explore_generate(Generator generator);
/* A variant, drawn by weight. */
Venue explore_choose_venue(Arena *arena, GRand *random);
