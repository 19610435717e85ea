# A toolchain for macOS on Arm, by Zig, which brings that system's C headers.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
file(GLOB zig ${CMAKE_CURRENT_LIST_DIR}/../build/tools/lib/*/site-packages/ziglang/zig)
set(CMAKE_C_COMPILER ${zig} cc -target aarch64-macos)
set(CMAKE_C_ARCHIVE_CREATE "${zig} ar qcs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")
set(CMAKE_INSTALL_NAME_TOOL true)
set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
