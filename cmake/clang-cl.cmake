# A toolchain for trying Visual Studio's dialect and ABI from Linux. Wine's headers and import libraries stand in for
# Microsoft's.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-14)
set(CMAKE_LINKER lld-link)
set(CMAKE_AR llvm-lib)
set(CMAKE_RC_COMPILER true)
set(CMAKE_SIZEOF_VOID_P 8)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(wine /usr/lib/x86_64-linux-gnu/wine/x86_64-windows)
set(CMAKE_C_FLAGS_INIT "/imsvc /usr/include/wine/wine/msvcrt /imsvc /usr/include/wine/wine/windows /D_UCRT /GS-")
string(APPEND CMAKE_C_FLAGS_INIT " /DHUGE_VALF=INFINITY") # which they lack
set(CMAKE_EXE_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no /stack:8388608")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "/nodefaultlib /manifest:no /noentry")
set(CMAKE_C_STANDARD_LIBRARIES "${wine}/libwinecrt0.a ${wine}/libucrtbase.a ${wine}/libkernel32.a ${wine}/libntdll.a" CACHE STRING "")
