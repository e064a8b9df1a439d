set(sources harness.c mutator.c setup.c)
add_library(harness STATIC ${sources})
target_link_libraries(harness PUBLIC layer_generator)

# One archive for other people's programs: their own harness, and afl-fuzz. Those have no sanitizer's runtime.
add_library(triage-fuzzer STATIC ${sources} ../libfuzzer/entries.c)
target_link_libraries(triage-fuzzer PUBLIC llvm_headers PkgConfig::GLIB PkgConfig::JANSSON ${ZYDIS}
                      ${CMAKE_DL_LIBS} m)
target_compile_options(triage-fuzzer PRIVATE -fno-sanitize=all)
foreach(layer base ir codegen generator)
    if(TRIAGE_SANITIZE)
        get_target_property(layer_sources layer_${layer} SOURCES)
        target_sources(triage-fuzzer PRIVATE ${layer_sources})
    else()
        target_sources(triage-fuzzer PRIVATE $<TARGET_OBJECTS:layer_${layer}>)
    endif()
endforeach()
set_target_properties(triage-fuzzer PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
                      OUTPUT_NAME triage-fuzzer-code)
# What people link is a linker script, which brings the archive's own needs with it.
file(WRITE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtriage-fuzzer.a "INPUT(libtriage-fuzzer-code.a -lZydis)\n")
install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtriage-fuzzer.a DESTINATION ${TRIAGE_PRIVATE_DIR})
install(TARGETS triage-fuzzer DESTINATION ${TRIAGE_PRIVATE_DIR})
