add_subdirectory(fuzz)

# This needs libwick alone, and so runs on other processors and under TSan too.
add_executable(fingerprint fingerprint.c)
target_include_directories(fingerprint PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fingerprint PRIVATE wick)
if(EMSCRIPTEN)
  target_link_options(fingerprint PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sTOTAL_MEMORY=64MB -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0)
endif()
if(NOT WICK_COMMAND OR WIN32)
  return()
endif()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(test-support STATIC support.c)
target_include_directories(test-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test-support PUBLIC SCENES="${CMAKE_CURRENT_SOURCE_DIR}/scenes")
target_link_libraries(test-support PUBLIC wick-io PkgConfig::CMOCKA m)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test-support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_link_libraries(test_hardness PRIVATE fuzz-targets)
target_link_libraries(test_cgroups PRIVATE wick-commands)
target_link_libraries(test_editor_model PRIVATE wick-commands)

# These spend minutes under the sanitizers on long runs of kernels that the other tests reach too.
set_tests_properties(test_flow test_real_fuels PROPERTIES DISABLED $<CONFIG:Sanitize>)
set_tests_properties(test_staleness test_same_bits PROPERTIES COST 100) # so that neither ends alone

# Without AVX-512, the loops' logic at that width is tested in plain C. They take minutes to compile.
include(CheckCSourceRuns)
check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512vl\"); }" HAS_AVX512)
if(NOT HAS_AVX512 AND NOT CMAKE_BUILD_TYPE STREQUAL Sanitize)
  wick_add_loops(wide 16 -O1 -Wno-psabi)
  target_link_libraries(test_same_bits PRIVATE loops-wide)
  target_compile_definitions(test_same_bits PRIVATE PLAIN_WIDE_LOOPS)
endif()

foreach(headers IN ITEMS then now)
  add_executable(promised-${headers} promises/program.c)
  target_link_libraries(promised-${headers} PRIVATE wick-io-shared m)
  add_test(NAME promised-${headers} COMMAND promised-${headers})
  set_tests_properties(promised-${headers} PROPERTIES RESOURCE_LOCK promised.csv)
endforeach()
target_include_directories(promised-then BEFORE PRIVATE promises/include)

# The closed forms hold on a device too.
set(closed_forms births bodies bounce burn coupling directing drawing drops light meshes motion opacity origin photons pyrolysis
  real_fuels trajectories)
foreach(name IN LISTS closed_forms)
  add_test(NAME test_${name}-on-device COMMAND ${CMAKE_COMMAND} -E env WICK_TEST_ON_DEVICE=1 $<TARGET_FILE:test_${name}>)
  list(APPEND long_on_device test_${name}-on-device)
endforeach()

foreach(name IN LISTS closed_forms ITEMS device)
  install(TARGETS test_${name} DESTINATION tests COMPONENT gpu-kit EXCLUDE_FROM_ALL)
endforeach()
install(DIRECTORY scenes DESTINATION . COMPONENT gpu-kit EXCLUDE_FROM_ALL)

add_executable(write-programs write_programs.c)
target_link_libraries(write-programs PRIVATE test-support)

add_library(losing-layer MODULE losing_layer.c)
set_target_properties(losing-layer PROPERTIES C_VISIBILITY_PRESET default)

set(pytest /usr/bin/python3 -B -m pytest -q -p no:cacheprovider)
function(wick_test_command name marks)
  add_test(NAME ${name} COMMAND ${pytest} command -m "${marks}" ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()
wick_test_command(command "not on_device and not long and not oclgrind" -n 2 --dist loadfile)
wick_test_command(command-long "not on_device and long" -n 2 --dist loadfile)
wick_test_command(command-on-device "on_device and not long and not by_hand")
wick_test_command(command-on-rusticl by_hand)
wick_test_command(command-on-oclgrind oclgrind)
wick_test_command(command-on-device-long "on_device and long")
list(APPEND long_on_device command-on-device-long)
set(on_device test_device command-on-device command-on-rusticl ${long_on_device})

# Python cannot load a sanitized library, and nor can the programs that the installation's tests build.
add_test(NAME package COMMAND ${pytest} package WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(package PROPERTIES DISABLED $<CONFIG:Sanitize> ENVIRONMENT WICK=$<TARGET_FILE:wick-command>)

# PoCL takes minutes to compile the kernels, so the tests take turns and all builds share its cache and Wick's. Were it to
# specialise them, it would compile each twice. LeakSanitizer guesses at the thread-local blocks of libraries that are opened
# late, such as PoCL, and at times crashes on a wrong guess.
set(programs ${PROJECT_SOURCE_DIR}/build/pocl)
file(MAKE_DIRECTORY ${programs}/wick)
target_compile_definitions(test-support PRIVATE PROGRAMS="${programs}/wick")
set(environment WICK=$<TARGET_FILE:wick-command> LOSING_LAYER=$<TARGET_FILE:losing-layer> POCL_CACHE_DIR=${programs}
  OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd XDG_CACHE_HOME=${programs} POCL_WORK_GROUP_SPECIALIZATION=0 ASAN_OPTIONS=intercept_tls_get_addr=0
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt:print_suppressions=0)
set_tests_properties(command command-long command-on-oclgrind ${on_device} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 3600
  COST 1000) # the longest, and so the first to start
set_tests_properties(${on_device} PROPERTIES RESOURCE_LOCK device)
set_tests_properties(test_staleness test_same_bits command-on-device PROPERTIES DISABLED ${WICK_PLAIN_LOOPS}) # mostly loops
set_tests_properties(command-long PROPERTIES LABELS long)
set_tests_properties(${long_on_device} PROPERTIES LABELS device)
set_tests_properties(command-on-rusticl PROPERTIES LABELS rusticl)
set_tests_properties(command-on-oclgrind PROPERTIES LABELS oclgrind)

function(wick_test_example name expected)
  add_executable(example-${name} ${PROJECT_SOURCE_DIR}/examples/${name}.c)
  target_link_libraries(example-${name} PRIVATE wick)
  add_test(NAME example-${name} COMMAND example-${name})
  set_tests_properties(example-${name} PROPERTIES PASS_REGULAR_EXPRESSION ${expected} FAIL_REGULAR_EXPRESSION Sanitizer)
endfunction()
wick_test_example(play "frame 12: [1-9][0-9]* voxels, [1-9][0-9]* pixels")
wick_test_example(game "8 rockets finished in 1.[34] s, with [1-9][0-9]* hits and [1-9][0-9]* quads")

pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET sdl2 glesv2)
add_executable(example-courtyard ../examples/courtyard/game.c ../examples/courtyard/effects.c ../examples/courtyard/engine.c)
target_link_libraries(example-courtyard PRIVATE wick PkgConfig::WINDOW m)
