enable_language(CXX)
cmake_path(GET LLVM_C_INCLUDE_DIR PARENT_PATH llvm_prefix)
find_library(PEER_LIBLLVM LLVM PATHS ${llvm_prefix}/lib NO_DEFAULT_PATH REQUIRED)

add_library(peer STATIC peer.cpp)
target_compile_features(peer PUBLIC cxx_std_17)
target_compile_definitions(peer PUBLIC LLVM_TOOLS_DIR="${llvm_prefix}/bin")
target_link_libraries(peer PUBLIC layer_codegen ${PEER_LIBLLVM})

foreach(name fuzzmutate stress)
    add_executable(peer-${name} ${name}.cpp)
    target_link_libraries(peer-${name} PRIVATE peer)
    set_target_properties(peer-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
endforeach()
