find_file(LIBFUZZER libFuzzer.a PATHS ${LLVM_C_INCLUDE_DIR}/../lib NO_DEFAULT_PATH REQUIRED)

add_executable(libfuzzer-harness entries.c)
target_link_libraries(libfuzzer-harness PRIVATE harness ${LIBFUZZER} stdc++)
# An instrumented LLVM calls libFuzzer's hooks.
target_link_options(libfuzzer-harness PRIVATE "LINKER:--export-dynamic-symbol=__sanitizer_*"
                    "LINKER:--export-dynamic-symbol=__sancov_*")
set_target_properties(libfuzzer-harness PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
install(TARGETS libfuzzer-harness DESTINATION ${TRIAGE_PRIVATE_DIR})
