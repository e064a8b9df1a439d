/* The mutator as AFL_CUSTOM_MUTATOR_LIBRARY. */
#include "fuzz/engines/harness/mutator.h"
#include "fuzz/engines/protocol.h"

/* A compilation is slow beside what afl-fuzz is tuned for, so it should move on through its queue sooner. */
enum {
    MUTANTS_PER_ENTRY = 16
};

typedef struct {
    GRand *random;
    guint8 output[PROTOCOL_MAX_INPUT];
} Plugin;

Plugin *afl_custom_init(void *afl, unsigned seed);
unsigned afl_custom_fuzz_count(Plugin *plugin, const guint8 *bytes, size_t size);
size_t afl_custom_fuzz(Plugin *plugin, const guint8 *bytes, size_t size, guint8 **output, const guint8 *donor,
                       size_t donor_size, size_t limit);
void afl_custom_deinit(Plugin *plugin);

Plugin *afl_custom_init(void *afl, unsigned seed)
{
    (void)afl;
    mutator_open();
    Plugin *plugin = g_new0(Plugin, 1);
    plugin->random = g_rand_new_with_seed(seed);
    return plugin;
}

unsigned afl_custom_fuzz_count(Plugin *plugin, const guint8 *bytes, size_t size)
{
    (void)plugin, (void)bytes, (void)size;
    return MUTANTS_PER_ENTRY;
}

size_t afl_custom_fuzz(Plugin *plugin, const guint8 *bytes, size_t size, guint8 **output, const guint8 *donor,
                       size_t donor_size, size_t limit)
{
    *output = plugin->output;
    return mutator_write((Input){bytes, size}, (Input){donor, donor ? donor_size : 0},
                         g_rand_int(plugin->random), plugin->output, MIN(limit, sizeof plugin->output));
}

void afl_custom_deinit(Plugin *plugin)
{
    g_rand_free(plugin->random);
    g_free(plugin);
}
