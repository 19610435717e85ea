# A toolchain for WebAssembly with SIMD, by Emscripten.
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_C_FLAGS_INIT -msimd128)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY BOTH) # for the libyaml that is built beside it
