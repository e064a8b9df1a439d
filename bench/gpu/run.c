/* run-gpu FILE.ptx NAME...: runs the kernels of Inputs/kernels.c on an NVIDIA GPU, and prints for each name
 * the worst error in ULPs, its argument, and the milliseconds that 2^32 calls take. Exits 1 if there is no
 * such GPU. */
#include <dlfcn.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BLOCKS = 4096,
    THREADS = 256,
    ROUNDS = 3,
};

static void *driver;

static void require(int status, const char *function)
{
    if (status) {
        fprintf(stderr, "run-gpu: %s gives error %d\n", function, status);
        exit(1);
    }
}

/* Its arguments must have the types that the driver declares. */
#define CUDA(function, ...) require(((int (*)())dlsym(driver, #function))(__VA_ARGS__), #function)

/* Returns the milliseconds that it took. */
static double launch(void *module, const char *kind, const char *name, uint64_t memory)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_%s", kind, name);
    void *kernel = NULL;
    CUDA(cuModuleGetFunction, &kernel, module, symbol);
    CUDA(cuMemsetD32_v2, memory, 0U, (size_t)2);
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    CUDA(cuLaunchKernel, kernel, BLOCKS, 1, 1, THREADS, 1, 1, 0, NULL, (void *[]){&memory}, NULL);
    CUDA(cuStreamSynchronize, NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return 1e3 * (double)(end.tv_sec - start.tv_sec) + 1e-6 * (double)(end.tv_nsec - start.tv_nsec);
}

int main(int argc, char **argv)
{
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (argc < 2 || !driver) {
        fprintf(stderr, "%s\n", argc < 2 ? "usage: run-gpu FILE.ptx NAME..." : dlerror());
        return argc < 2 ? 2 : 1;
    }
    void *context = NULL, *module = NULL;
    uint64_t memory = 0;
    CUDA(cuInit, 0);
    CUDA(cuDevicePrimaryCtxRetain, &context, 0);
    CUDA(cuCtxSetCurrent, context);
    CUDA(cuModuleLoad, &module, argv[1]);
    CUDA(cuMemAlloc_v2, &memory, sizeof(uint64_t));
    for (int i = 2; i < argc; i++) {
        float argument_and_error[2];
        launch(module, "error", argv[i], memory);
        CUDA(cuMemcpyDtoH_v2, argument_and_error, memory, sizeof argument_and_error);
        double time_ms = INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            time_ms = fmin(time_ms, launch(module, "time", argv[i], memory));
        }
        printf("%s %.3f %a %.1f\n", argv[i], ceil(argument_and_error[1] * 1e3) / 1e3, argument_and_error[0],
               time_ms);
    }
    return 0;
}
