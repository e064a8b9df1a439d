/* gpu-executor FOLDER: for `--executor`, runs a batch of PTX on an NVIDIA GPU. */
#include "bench/gpu/driver.h"

#include "base/json.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum {
    ILLEGAL_ADDRESS = 700,
    MISALIGNED_ADDRESS = 716,
};

static json_t *skipped(const char *reason)
{
    return json_pack("{s:s, s:s}", "end", "skipped", "reason", reason);
}

/* After a fault the process can run nothing more, and *is_lost is set. */
static json_t *run(void *module, const json_t *routine, char *blocks, bool *is_lost)
{
    void *kernel = NULL;
    if (*is_lost || !module ||
        CUDA_TRY(cuModuleGetFunction, &kernel, module, json_get_text(routine, "name"))) {
        return skipped(*is_lost ? "an earlier routine has faulted" : "the driver refuses the code");
    }
    size_t size = json_get_integer(routine, "block_size");
    size_t count = json_get_integer(routine, "block_count");
    char *own = blocks + json_get_integer(routine, "offset");
    uint64_t memory = 0;
    CUDA(cuMemAlloc_v2, &memory, size * count + 1);
    CUDA(cuMemcpyHtoD_v2, memory, own, size * count);
    for (size_t i = 0; i < count; i++) {
        uint64_t first = memory + i * size;
        uint64_t second = first + json_get_integer(routine, "second");
        int status =
            CUDA_TRY(cuLaunchKernel, kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&first, &second}, NULL);
        status = status ? status : CUDA_TRY(cuMemcpyDtoH_v2, own + i * size, first, size);
        *is_lost = status != 0;
        if (status == ILLEGAL_ADDRESS || status == MISALIGNED_ADDRESS) {
            return json_pack("{s:s, s:I, s:s}", "end", "trapped", "finished", (json_int_t)i, "reason",
                             "bad address");
        }
        if (status) {
            return skipped("the kernel failed");
        }
    }
    CUDA(cuMemFree_v2, memory);
    return json_pack("{s:s}", "end", "finished");
}

int main(int argc, char **argv)
{
    g_autoptr(json_t) batch = argc == 2 && chdir(argv[1]) == 0 ? json_load_file("batch.json", 0, NULL) : NULL;
    g_autofree char *blocks = NULL;
    gsize size = 0;
    if (!batch || !g_file_get_contents("blocks.bin", &blocks, &size, NULL)) {
        fprintf(stderr, "usage: gpu-executor FOLDER, which holds a batch\n");
        return 2;
    }
    driver_start();
    char name[128];
    CUDA(cuDeviceGetName, name, (int)sizeof name, 0);
    const json_t *pieces = json_object_get(batch, "pieces");
    g_autofree void **modules = g_new0(void *, json_array_size(pieces) + 1);
    for (size_t i = 0; i < json_array_size(pieces); i++) {
        if (CUDA_TRY(cuModuleLoad, &modules[i], json_string_value(json_array_get(pieces, i)))) {
            modules[i] = NULL;
        }
    }
    const json_t *routines = json_object_get(batch, "routines");
    json_t *ends = json_array();
    bool is_lost = false;
    for (size_t i = 0; i < json_array_size(routines); i++) {
        const json_t *routine = json_array_get(routines, i);
        json_array_append_new(ends,
                              run(modules[json_get_integer(routine, "piece")], routine, blocks, &is_lost));
    }
    g_autoptr(json_t) answer =
        json_pack("{s:s, s:b, s:b, s:o}", "name", name, "emulates", false, "slow", true, "routines", ends);
    return !g_file_set_contents("blocks.bin", blocks, (gssize)size, NULL) ||
           json_dump_file(answer, "answer.json", 0) != 0;
}
