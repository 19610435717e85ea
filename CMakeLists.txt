cmake_minimum_required(VERSION 3.25)
project(wick VERSION 0.1.0 LANGUAGES C DESCRIPTION "Fire, smoke, explosions and particles from one small scene file")

if(SKBUILD AND WICK_IO STREQUAL AUTO)
  include(cmake/wheel_formats.cmake)
endif()
include(CMakeDependentOption)
cmake_dependent_option(WICK_IO "Build libwick-io, the file formats and the tools. libwick needs only libyaml and OpenCL's headers"
  ${PROJECT_IS_TOP_LEVEL} "NOT MSVC" OFF)
cmake_dependent_option(WICK_COMMAND "Build the wick command" ${PROJECT_IS_TOP_LEVEL} WICK_IO OFF)
set(WICK_WIDE_VECTORS ON CACHE STRING "Build the loops for AVX2 and AVX-512 too, which triples their time to compile: ON, OFF, avx2 or avx512")
option(WICK_TESTS "Build the tests" OFF)
option(WICK_PLAIN_LOOPS "Leave the kernels' loops out of a sanitizer's checks, which make them ten times slower to build" OFF)
option(WICK_STRICT "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/O2,-O3>) # a host that names no build type would get loops that crawl
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
if(NOT EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
if(MSVC)
  find_package(yaml CONFIG REQUIRED)
  set(yaml_library yaml)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
  set(yaml_library PkgConfig::YAML)
  set(maths_library m)
endif()
find_path(OPENCL_HEADERS CL/cl.h REQUIRED)

# Fused multiply-adds would round differently on each instruction set.
set(arithmetic -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(MSVC AND NOT CMAKE_C_COMPILER_ID STREQUAL Clang)
  message(FATAL_ERROR "Wick's loops need Clang's vectors. In Visual Studio, choose its toolset: cmake -T ClangCL")
elseif(MSVC)
  set(as_clang /clang:)
  list(TRANSFORM arithmetic PREPEND ${as_clang})
  add_compile_options(${arithmetic} /W3)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS _USE_MATH_DEFINES)
else()
  add_compile_options(${arithmetic} -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Wformat=2 -Wundef -Wvla
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>" $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>)
endif()
add_compile_options($<$<BOOL:${WICK_STRICT}>:-Werror>)
add_compile_definitions(_GNU_SOURCE WICK_BUILDING)
if(MINGW)
  # GCC does not align Windows' stack for wide vectors, and MinGW's isfinite warns of every double.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wno-float-conversion)
endif()
include_directories(include)

# Compiles the kernels once more, with vectors of `lanes` floats and the given flags.
file(GLOB_RECURSE loop_sources CONFIGURE_DEPENDS src/*_kernel.c)
function(wick_add_loops isa lanes)
  add_library(loops-${isa} OBJECT ${loop_sources})
  target_include_directories(loops-${isa} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(loops-${isa} PRIVATE WK_ISA=${isa} WK_WIDEST=${lanes})
  target_compile_options(loops-${isa} PRIVATE ${ARGN} "$<$<BOOL:${WICK_PLAIN_LOOPS}>:-O3;-fno-sanitize=all>")
endfunction()

wick_add_loops(baseline 4)
set(loops $<TARGET_OBJECTS:loops-baseline>)
if(WICK_WIDE_VECTORS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # UBSan's checks of pointers make the loops three times slower again, so only the baseline's have them.
  set(lighter "$<$<CONFIG:Sanitize>:-O2;-fno-sanitize=pointer-overflow,null,alignment,object-size>")
  if(NOT WICK_WIDE_VECTORS STREQUAL avx512)
    wick_add_loops(avx2 8 -mavx2 ${as_clang}-mtune=haswell "${lighter}")
    list(APPEND loops $<TARGET_OBJECTS:loops-avx2>)
    set_property(SOURCE src/compute/cpu/isa.c APPEND PROPERTY COMPILE_DEFINITIONS WK_HAS_AVX2)
  endif()
  if(NOT WICK_WIDE_VECTORS STREQUAL avx2)
    wick_add_loops(avx512 16 -mavx512f -mavx512dq -mavx512vl ${as_clang}-mtune=skylake-avx512 "${lighter}")
    list(APPEND loops $<TARGET_OBJECTS:loops-avx512>)
    set_property(SOURCE src/compute/cpu/isa.c APPEND PROPERTY COMPILE_DEFINITIONS WK_HAS_AVX512)
  endif()
endif()

# Builds the files that match the patterns into the library as text.
function(wick_embed output folder suffix)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  add_custom_command(OUTPUT ${output} DEPENDS ${files} cmake/embed.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DSUFFIX=${suffix}
      "-DFILES=${files}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
endfunction()

wick_embed(presets.inc presets .yaml *.yaml)
wick_embed(shaders.inc integrations/shaders "" *.vert *.frag)

# All that a device may compile.
set(subjects compute data geometry grid fluid particles light render)
list(TRANSFORM subjects APPEND /*.h OUTPUT_VARIABLE headers)
set(device_sources ${headers} *.cl *_kernel.c base/binary64.h base/maths.h base/memory.h base/random.h base/sort.h base/wide.h
  data/*.c geometry/posed_*.c geometry/sampling.c)
if(EMSCRIPTEN)
  set(device_sources "") # a browser has no OpenCL
endif()
wick_embed(sources.inc src "" base/dialect.h ${device_sources})

# Each library is compiled once. Its static form serves the command, the tests and projects that fetch this one, and its
# shared form is installed.
function(wick_add_library name alias)
  cmake_parse_arguments(PARSE_ARGV 2 with "" "" "SOURCES;OBJECTS;NEEDS")
  add_library(${name}-objects OBJECT ${with_SOURCES})
  target_include_directories(${name}-objects PRIVATE src ${PROJECT_BINARY_DIR})
  target_link_libraries(${name}-objects PRIVATE ${with_NEEDS})
  add_library(${name} STATIC $<TARGET_OBJECTS:${name}-objects> ${with_OBJECTS})
  add_library(wick::${alias} ALIAS ${name})
  if(NOT EMSCRIPTEN)
    set(shared ${name}-shared)
    add_library(${shared} SHARED $<TARGET_OBJECTS:${name}-objects> ${with_OBJECTS})
    set_target_properties(${shared} PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${alias} INSTALL_RPATH $ORIGIN
      EXCLUDE_FROM_ALL $<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>> VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  endif()
  if(MSVC) # whose import library would have the static one's name
    set_target_properties(${name} PROPERTIES OUTPUT_NAME ${name}-static)
  endif()
  foreach(target IN ITEMS ${name} ${shared})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE ${with_NEEDS})
  endforeach()
endfunction()

file(GLOB_RECURSE library_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "^src/(io|tools)/|_kernel\\.c$")
wick_add_library(wick wick SOURCES ${library_sources} presets.inc shaders.inc sources.inc OBJECTS ${loops}
  NEEDS ${yaml_library} Threads::Threads ${CMAKE_DL_LIBS} ${maths_library})
target_include_directories(wick-objects PRIVATE ${OPENCL_HEADERS})
set_source_files_properties(src/base/version.c PROPERTIES COMPILE_DEFINITIONS WK_VERSION="${PROJECT_VERSION}")

if(WICK_IO)
  include(cmake/io.cmake)
endif()
if(WICK_COMMAND)
  include(cmake/command.cmake)
endif()

if(EMSCRIPTEN)
  add_subdirectory(integrations/web)
elseif(SKBUILD)
  include(cmake/wheel.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(bench)
endif()

if(WICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
