find_library(LLVM_LIBRARY LLVM PATHS ${LLVM_C_INCLUDE_DIR}/../lib NO_DEFAULT_PATH REQUIRED)
add_executable(bench-expansions expansions.c)
target_link_libraries(bench-expansions PRIVATE isel-fallback llvm_headers ${LLVM_LIBRARY} PkgConfig::GLIB m)
set_target_properties(bench-expansions PROPERTIES OUTPUT_NAME expansions
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

option(TRIAGE_BENCH "Build the benchmarks' peers, which need a C++ compiler" OFF)
if(TRIAGE_BENCH)
    add_subdirectory(peers)
endif()

add_executable(bench-census census.c)
target_link_libraries(bench-census PRIVATE layer_triage)
add_dependencies(bench-census isel-fallback)
set_target_properties(bench-census PROPERTIES OUTPUT_NAME census RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(bench-cpu-time cpu-time.c)
set_target_properties(bench-cpu-time PROPERTIES OUTPUT_NAME cpu-time RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(bench-run-functions run-functions.c)
target_link_libraries(bench-run-functions PRIVATE layer_triage)
set_target_properties(bench-run-functions PROPERTIES OUTPUT_NAME run-functions
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(bench-run-gpu gpu/run.c)
# It calls the driver without its header.
target_compile_options(bench-run-gpu PRIVATE -Wno-strict-prototypes)
target_link_libraries(bench-run-gpu PRIVATE ${CMAKE_DL_LIBS} m)
set_target_properties(bench-run-gpu PROPERTIES OUTPUT_NAME run-gpu RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(bench-plugin-census plugin-census.c)
target_link_libraries(bench-plugin-census PRIVATE layer_triage)
set_target_properties(bench-plugin-census PROPERTIES OUTPUT_NAME plugin-census
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
