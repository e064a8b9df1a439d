/* NVIDIA's driver, called without its header. */
#pragma once

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static inline void *driver_function(const char *name)
{
    static void *driver;
    driver = driver ? driver : dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return dlsym(driver, name);
}

static inline void driver_require(int status, const char *function)
{
    if (status) {
        fprintf(stderr, "%s gives error %d\n", function, status);
        exit(1);
    }
}

/* The arguments must have the types that the driver declares. CUDA() exits 1 on an error. */
#define CUDA_TRY(function, ...) ((int (*)())driver_function(#function))(__VA_ARGS__)
#define CUDA(function, ...) driver_require(CUDA_TRY(function, __VA_ARGS__), #function)

static inline void driver_start(void)
{
    void *context = NULL;
    CUDA(cuInit, 0);
    CUDA(cuDevicePrimaryCtxRetain, &context, 0);
    CUDA(cuCtxSetCurrent, context);
}
