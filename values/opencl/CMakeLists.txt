# The executor for SPIR-V. It loads the OpenCL library at run time, so only the headers are needed.

find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
add_executable(triage-opencl main.c driver.c ../../base/json.c ../../base/process.c)
target_include_directories(triage-opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(triage-opencl PRIVATE PkgConfig::GLIB PkgConfig::JANSSON ${CMAKE_DL_LIBS})
# It runs under a limit on memory, where the sanitizers could not start; hence its own copy of base/.
target_compile_options(triage-opencl PRIVATE -fno-sanitize=all)
target_link_options(triage-opencl PRIVATE -fno-sanitize=all)
set_target_properties(triage-opencl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

install(TARGETS triage-opencl DESTINATION ${TRIAGE_PRIVATE_DIR})
