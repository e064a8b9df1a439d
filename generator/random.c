#include "generator/random.h"

#include <string.h>

unsigned random_below(GRand *random, unsigned limit)
{
    return random ? ((guint64)g_rand_int(random) * limit) >> 32 : 0;
}

bool random_percent(GRand *random, unsigned percent)
{
    return random && random_below(random, 100) < percent;
}

guint64 random_bits(GRand *random)
{
    guint64 high = g_rand_int(random);
    return high << 32 | g_rand_int(random);
}

gpointer random_element(GRand *random, const GPtrArray *array)
{
    return array && array->len ? array->pdata[random_below(random, array->len)] : NULL;
}

char *random_item(GRand *random, const char *list, char separator)
{
    unsigned count = 1;
    for (const char *at = list; *at; at++) {
        count += *at == separator;
    }
    for (unsigned skipped = random_below(random, count); skipped; skipped--) {
        list = strchrnul(list, separator) + 1;
    }
    return g_strndup(list, strchrnul(list, separator) - list);
}

void random_shuffle(GRand *random, GArray *array)
{
    gsize size = g_array_get_element_size(array);
    char *held = g_alloca(size);
    for (guint i = array->len; i > 1; i--) {
        char *other = array->data + random_below(random, i) * size;
        memcpy(held, other, size);
        memmove(other, array->data + (i - 1) * size, size);
        memcpy(array->data + (i - 1) * size, held, size);
    }
}

unsigned random_number(GRand *random, const char *list)
{
    g_autofree char *number = random_item(random, list, ' ');
    return g_ascii_strtoull(number, NULL, 10);
}

const void *random_weighted(GRand *random, const GArray *array)
{
    unsigned total = 0;
    for (guint i = 0; i < array->len; i++) {
        total += g_array_index(array, Weighted, i).weight;
    }
    const Weighted *chosen = &g_array_index(array, Weighted, 0);
    for (unsigned draw = random_below(random, total); draw >= chosen->weight; chosen++) {
        draw -= chosen->weight;
    }
    return chosen->item;
}
