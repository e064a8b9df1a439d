file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(triage ${sources})
target_link_libraries(triage PRIVATE layer_fuzz)
install(TARGETS triage RUNTIME DESTINATION bin)
