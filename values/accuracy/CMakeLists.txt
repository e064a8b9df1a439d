# The checker behind `triage verify --values`. The program loads a libLLVM and then the module beside it,
# whose LLVM* symbols stay undefined until then.

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(values-module MODULE ${sources})
target_link_libraries(values-module PRIVATE isel-fallback llvm_headers layer_values)
set_target_properties(values-module PROPERTIES PREFIX "" OUTPUT_NAME triage-values C_VISIBILITY_PRESET hidden
                      INSTALL_RPATH "$ORIGIN/..")

add_executable(triage-values main.c)
target_link_libraries(triage-values PRIVATE layer_base ${CMAKE_DL_LIBS})
set_target_properties(triage-values PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_dependencies(triage-values values-module)

install(TARGETS triage-values values-module DESTINATION ${TRIAGE_PRIVATE_DIR})
