/* libFuzzer's entry points, which the drivers of AFL++ and OSS-Fuzz call too. */
#include "fuzz/engines/harness/harness.h"
#include "fuzz/engines/harness/mutator.h"
#include "fuzz/engines/protocol.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(guint8 *bytes, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const guint8 *bytes, size_t size, const guint8 *donor, size_t donor_size,
                                 guint8 *output, size_t limit, unsigned seed);

/* libFuzzer reads this section. The other two are there if AFL++'s runtime is linked instead. */
static guint8 counters[PROTOCOL_MAP_SIZE]
    __attribute__((used, aligned(64), section("__libfuzzer_extra_counters")));
extern guint8 *afl_map __asm__("__afl_area_ptr") __attribute__((weak));
extern unsigned afl_map_size __asm__("__afl_map_size") __attribute__((weak));

static void mark(guint32 slot)
{
    if (&afl_map && &afl_map_size) {
        afl_map[slot % afl_map_size] |= 1;
    } else {
        counters[slot] = 1;
    }
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    /* First, so that the mutator's process is forked without LLVM. afl-fuzz has a mutator of its own. */
    if (!&afl_map) {
        mutator_open();
    }
    harness_open(mark);
    return 0;
}

/* -1 keeps the input out of the corpus. */
int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size)
{
    return harness_run(bytes, size) == KIND_OK ? 0 : -1;
}

size_t LLVMFuzzerCustomMutator(guint8 *bytes, size_t size, size_t limit, unsigned seed)
{
    return mutator_write((Input){bytes, size}, (Input){0}, seed, bytes, limit);
}

size_t LLVMFuzzerCustomCrossOver(const guint8 *bytes, size_t size, const guint8 *donor, size_t donor_size,
                                 guint8 *output, size_t limit, unsigned seed)
{
    return mutator_write((Input){bytes, size}, (Input){donor, donor_size}, seed, output, limit);
}
