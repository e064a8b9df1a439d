add_executable(afl-harness main.c)
target_link_libraries(afl-harness PRIVATE harness)
set_target_properties(afl-harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# It is loaded into afl-fuzz, so it has no sanitizer and exports only its own entry points.
add_library(afl-mutator MODULE plugin.c)
target_link_libraries(afl-mutator PRIVATE triage-fuzzer)
target_compile_options(afl-mutator PRIVATE -fno-sanitize=all)
target_link_options(afl-mutator PRIVATE -fno-sanitize=all LINKER:--exclude-libs,ALL)
set_target_properties(afl-mutator PROPERTIES PREFIX "")

install(TARGETS afl-harness afl-mutator DESTINATION ${TRIAGE_PRIVATE_DIR})
