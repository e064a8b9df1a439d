# Each unit/NAME.c is one g_test program; each folder of cli/ is one lit suite.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
    cmake_path(GET source STEM name)
    add_executable(test-${name} ${source})
    target_link_libraries(test-${name} PRIVATE layer_fuzz)
    target_compile_definitions(test-${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME unit/${name} COMMAND test-${name})
    set_tests_properties(unit/${name} PROPERTIES ENVIRONMENT
        "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp")
endforeach()

find_program(LIT lit PATHS /usr/lib/llvm-22/bin NO_DEFAULT_PATH REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true cli/*)
foreach(suite ${suites})
    cmake_path(GET suite FILENAME name)
    if(IS_DIRECTORY ${suite} AND NOT name MATCHES "^(Inputs|__pycache__)$")
        add_test(NAME cli/${name} COMMAND ${LIT} -v -j1 -Dbuild=${PROJECT_BINARY_DIR}
                                          -Dsanitize=${TRIAGE_SANITIZE} ${suite})
    endif()
endforeach()
