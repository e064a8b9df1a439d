#include "values/opencl/driver.h"

#define CL_TARGET_OPENCL_VERSION 210
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

/* The OpenCL function of that name. */
#define CALL(name) ((__typeof__(&(name)))dlsym(library, #name))

enum {
    MAX_LISTED = 16,
    TEXT_SIZE = 512,
};

static void *library;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static bool ask(cl_device_info question, void *answer, size_t size)
{
    return CALL(clGetDeviceInfo)(device, question, size, answer, NULL) == CL_SUCCESS;
}

static bool is_suitable(unsigned address_width)
{
    const cl_device_fp_config needed = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    char languages[TEXT_SIZE] = "";
    cl_uint width = 0;
    cl_device_fp_config floats = 0;
    return ask(CL_DEVICE_IL_VERSION, languages, sizeof languages) && strstr(languages, "SPIR-V") &&
           ask(CL_DEVICE_ADDRESS_BITS, &width, sizeof width) && width == address_width &&
           ask(CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats) && (floats & needed) == needed;
}

static bool choose_device(cl_platform_id platform, unsigned address_width)
{
    cl_device_id devices[MAX_LISTED];
    cl_uint count = 0;
    if (CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, MAX_LISTED, devices, &count) != CL_SUCCESS) {
        return false;
    }
    for (cl_uint i = 0; i < MIN(count, MAX_LISTED); i++) {
        device = devices[i];
        if (is_suitable(address_width)) {
            return true;
        }
    }
    return false;
}

bool driver_open(unsigned address_width, char *name, size_t size)
{
    library = dlopen("libOpenCL.so.1", RTLD_NOW);
    cl_platform_id platforms[MAX_LISTED];
    cl_uint count = 0;
    if (!library || !CALL(clCreateProgramWithIL) ||
        CALL(clGetPlatformIDs)(MAX_LISTED, platforms, &count) != CL_SUCCESS) {
        return false;
    }
    for (cl_uint i = 0; i < MIN(count, MAX_LISTED); i++) {
        if (choose_device(platforms[i], address_width)) {
            char platform[TEXT_SIZE] = "";
            char version[TEXT_SIZE] = "";
            CALL(clGetPlatformInfo)(platforms[i], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
            ask(CL_DRIVER_VERSION, version, sizeof version);
            g_snprintf(name, size, "%s %s", platform, version);
            context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
            queue = context ? CALL(clCreateCommandQueueWithProperties)(context, device, NULL, NULL) : NULL;
            return queue != NULL;
        }
    }
    return false;
}

bool driver_build(const void *module, size_t size)
{
    /* The less the driver's own compiler does, the less of what goes wrong is its fault. */
    const char *options = "-cl-opt-disable -cl-fp32-correctly-rounded-divide-sqrt";
    program = CALL(clCreateProgramWithIL)(context, module, size, NULL);
    return program && CALL(clBuildProgram)(program, 1, &device, options, NULL, NULL) == CL_SUCCESS;
}

static bool launch(cl_kernel kernel, cl_mem buffer, size_t start, Blocks blocks)
{
    cl_buffer_region regions[] = {{start, blocks.second},
                                  {start + blocks.second, blocks.size - blocks.second}};
    cl_mem parts[2] = {0};
    bool is_ready = true;
    for (cl_uint i = 0; i < 2; i++) {
        parts[i] = CALL(clCreateSubBuffer)(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &regions[i], NULL);
        is_ready &= parts[i] && CALL(clSetKernelArg)(kernel, i, sizeof(cl_mem), &parts[i]) == CL_SUCCESS;
    }
    size_t one = 1;
    cl_event event = NULL;
    bool has_run =
        is_ready &&
        CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &one, &one, 0, NULL, &event) == CL_SUCCESS &&
        CALL(clWaitForEvents)(1, &event) == CL_SUCCESS;
    if (event) {
        CALL(clReleaseEvent)(event);
    }
    for (cl_uint i = 0; i < 2; i++) {
        if (parts[i]) {
            CALL(clReleaseMemObject)(parts[i]);
        }
    }
    return has_run;
}

bool driver_run(const char *kernel_name, Blocks blocks)
{
    size_t total = blocks.size * blocks.count;
    cl_kernel kernel = CALL(clCreateKernel)(program, kernel_name, NULL);
    if (!kernel) {
        return false;
    }
    cl_mem buffer = CALL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, total, blocks.bytes, NULL);
    bool has_run = buffer != NULL;
    for (size_t i = 0; has_run && i < blocks.count; i++) {
        has_run = launch(kernel, buffer, i * blocks.size, blocks);
    }
    has_run = has_run && CALL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, total, blocks.bytes, 0, NULL,
                                                   NULL) == CL_SUCCESS;
    if (buffer) {
        CALL(clReleaseMemObject)(buffer);
    }
    CALL(clReleaseKernel)(kernel);
    return has_run;
}
