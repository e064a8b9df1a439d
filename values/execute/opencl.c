/* SPIR-V kernels go to an OpenCL driver, which lives in a program of its own: values/opencl/. */
#include "base/process.h"
#include "base/text.h"
#include "values/execute/command.h"

bool opencl_serves(const Target *target)
{
    return target->triple && text_matches(target->triple, "^spirv(?:32|64)(?!.*(?:vulkan|amd))");
}

bool opencl_open(Executor *executor, GError **error)
{
    g_autofree char *path = process_installed_path("lib/isel-triage/triage-opencl");
    g_autofree char *command = g_shell_quote(path);
    return command_connect(executor, command, error);
}
