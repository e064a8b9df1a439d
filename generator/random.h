/* Draws from a GRand. A NULL one always gives the first choice, which makes a form's plainest text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

unsigned random_below(GRand *random, unsigned limit);
bool random_percent(GRand *random, unsigned percent);
guint64 random_bits(GRand *random);
gpointer random_element(GRand *random, const GPtrArray *array);
/* One of the items of a list, which may be empty strings. */
char *random_item(GRand *random, const char *list, char separator);
void random_shuffle(GRand *random, GArray *array);
/* One of the numbers of a list with spaces between. */
unsigned random_number(GRand *random, const char *list);

typedef struct {
    const void *item;
    unsigned weight;
} Weighted;

/* The item of an element of an array of Weighted, whose weights are not all 0. */
const void *random_weighted(GRand *random, const GArray *array);
