cmake_minimum_required(VERSION 3.25)
project(wick VERSION 0.1.0 LANGUAGES C)

option(WICK_IO "Build libwick-io and the wick command; without it, libwick needs only libyaml and OpenCL's headers" ON)
option(WICK_TESTS "Build the tests" OFF)
option(WICK_STRICT "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)

# Fused multiply-adds would round differently on each instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wpedantic -Wshadow -Wconversion
  -Wdouble-promotion -Wformat=2 -Wundef -Wvla "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation> $<$<BOOL:${WICK_STRICT}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
include_directories(include)

# Compiles the loops once more, with vectors of `lanes` floats and the given flags.
file(GLOB loop_sources CONFIGURE_DEPENDS src/passes/*.c src/cpu/*.c)
list(FILTER loop_sources EXCLUDE REGEX "/isa\\.c$")
function(wick_add_loops isa lanes)
  add_library(loops-${isa} OBJECT ${loop_sources})
  target_include_directories(loops-${isa} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(loops-${isa} PRIVATE WK_ISA=${isa} WK_WIDEST=${lanes})
  target_compile_options(loops-${isa} PRIVATE ${ARGN})
endfunction()

wick_add_loops(baseline 4)
set(loops $<TARGET_OBJECTS:loops-baseline>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  wick_add_loops(avx2 8 -mavx2 -mtune=haswell)
  wick_add_loops(avx512 16 -mavx512f -mavx512dq -mavx512vl -mtune=skylake-avx512)
  list(APPEND loops $<TARGET_OBJECTS:loops-avx2> $<TARGET_OBJECTS:loops-avx512>)
endif()

# Builds the files that match the patterns into the library as text.
function(wick_embed output folder suffix)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  add_custom_command(OUTPUT ${output} DEPENDS ${files} cmake/embed.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DSUFFIX=${suffix}
      "-DFILES=${files}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
endfunction()

wick_embed(presets.inc presets .yaml *.yaml)

# All that a device may compile.
wick_embed(sources.inc src "" gpu/*.cl passes/* kernels/* shape/*.h shape/pose.c shape/spots.c shape/take.c
  grid/air.h grid/gas.h grid/photon_maps.h grid/swarm.h grid/tiles.h
  scene/mesh.h scene/parts.h scene/posing.c scene/scene.h scene/systems.h scene/texture.h scene/value.[ch]
  base/dialect.h base/maths.[ch] base/memory.h base/random.h base/sort.h)

file(GLOB library_sources CONFIGURE_DEPENDS src/base/*.c src/scene/*.c src/shape/*.c src/grid/*.c src/cpu/isa.c
  src/gpu/*.c src/machine/*.c src/fire/*.c src/particles/*.c src/render/*.c src/effect/*.c)
add_library(wick ${library_sources} ${loops} presets.inc sources.inc)
target_include_directories(wick PUBLIC include PRIVATE src ${PROJECT_BINARY_DIR} ${OPENCL_HEADERS})
target_compile_definitions(wick PRIVATE WK_VERSION="${PROJECT_VERSION}")
target_link_libraries(wick PRIVATE PkgConfig::YAML Threads::Threads ${CMAKE_DL_LIBS} m)
install(TARGETS wick)
install(DIRECTORY include/wick TYPE INCLUDE)

add_executable(bench-gpu bench/gpu.c)
target_link_libraries(bench-gpu PRIVATE wick)

if(WICK_IO)
  enable_language(CXX)
  pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET libpng libturbojpeg OpenEXR tbb assimp libxxhash)
  pkg_check_modules(COMMAND REQUIRED IMPORTED_TARGET popt libxxhash nlopt sdl2 SDL2_ttf fontconfig)
  find_library(OPENVDB openvdb REQUIRED)

  file(GLOB io_sources CONFIGURE_DEPENDS src/io/*.c src/io/*.cpp)
  add_library(wick-io ${io_sources})
  # C++ symbols stay visible: OpenVDB's templates share static data with its library.
  set_target_properties(wick-io PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_include_directories(wick-io PRIVATE src)
  target_link_libraries(wick-io PUBLIC wick PRIVATE PkgConfig::FORMATS ${OPENVDB})

  file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
  add_executable(wick-command ${command_sources})
  set_target_properties(wick-command PROPERTIES OUTPUT_NAME wick)
  target_link_libraries(wick-command PRIVATE wick-io PkgConfig::COMMAND m)
  install(TARGETS wick-io wick-command)

  add_executable(bench-particles bench/particles.c)
  target_link_libraries(bench-particles PRIVATE wick-io)
  add_executable(bench-stencil bench/stencil.c src/grid/stencil.c)
  target_include_directories(bench-stencil PRIVATE src)
  target_link_libraries(bench-stencil PRIVATE m)
endif()

if(WICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
