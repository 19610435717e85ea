# The small libraries whose own builds do not cross-compile from Debian's sources.
cmake_minimum_required(VERSION 3.25)
project(small-libraries C CXX)

# add_small(NAME FOLDER SOURCES pattern... HEADERS pattern... [UNDER folder] [DEFINE name...])
function(add_small name folder)
  cmake_parse_arguments(PARSE_ARGV 2 with "" UNDER "SOURCES;HEADERS;DEFINE")
  list(TRANSFORM with_SOURCES PREPEND ${folder}/)
  list(TRANSFORM with_HEADERS PREPEND ${folder}/)
  file(GLOB sources ${with_SOURCES})
  file(GLOB headers ${with_HEADERS})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${folder})
  target_compile_definitions(${name} PRIVATE ${with_DEFINE})
  install(TARGETS ${name})
  install(FILES ${headers} DESTINATION include/${with_UNDER})
endfunction()

add_small(z ${SOURCES}/zlib SOURCES *.c HEADERS zlib.h zconf.h)
add_small(unzip ${SOURCES}/zlib/contrib/minizip SOURCES unzip.c ioapi.c HEADERS unzip.h ioapi.h)
add_small(lz4 ${SOURCES}/lz4/lib SOURCES lz4.c lz4hc.c HEADERS lz4.h)
add_small(blosc ${SOURCES}/c-blosc/blosc SOURCES blosc.c blosclz.c fastcopy.c shuffle.c *-generic.c HEADERS blosc*.h
  DEFINE HAVE_LZ4 HAVE_ZLIB)
foreach(name IN ITEMS create cond_init cond_destroy cond_signal cond_broadcast cond_wait) # its own, beside MinGW's
  target_compile_definitions(blosc PRIVATE pthread_${name}=blosc_pthread_${name})
endforeach()
target_link_libraries(unzip z)
target_link_libraries(blosc z lz4)
add_small(xxhash ${SOURCES}/xxhash SOURCES xxhash.c HEADERS xxhash.h)
add_small(cjson ${SOURCES}/cjson SOURCES cJSON.c HEADERS cJSON.h UNDER cjson DEFINE CJSON_HIDE_SYMBOLS)
add_small(popt ${SOURCES}/popt/src SOURCES popt*.c HEADERS popt.h DEFINE [[PACKAGE="popt"]] [[POPT_SYSCONFDIR=""]]
  HAVE_STRERROR getuid=getpid geteuid=getpid getgid=getpid getegid=getpid) # of aliases that run programs, which Wick turns off
file(WRITE ${PROJECT_BINARY_DIR}/popt/sys/ioctl.h "") # its help then takes the usual width
target_include_directories(popt PRIVATE ${PROJECT_BINARY_DIR}/popt)

file(WRITE ${PROJECT_BINARY_DIR}/stb_image.c "#define STB_IMAGE_IMPLEMENTATION\n#include \"${SOURCES}/libstb/stb_image.h\"\n")
add_small(stb ${PROJECT_BINARY_DIR} SOURCES stb_image.c UNDER stb)
file(GLOB stb_headers ${SOURCES}/libstb/stb_*.h)
install(FILES ${stb_headers} DESTINATION include/stb)

add_small(imgui ${SOURCES}/imgui SOURCES imgui*.cpp misc/cpp/*.cpp HEADERS *.h misc/cpp/*.h UNDER imgui)
target_include_directories(imgui PRIVATE ${SOURCES}/libstb)
install(DIRECTORY ${SOURCES}/imgui/backends DESTINATION include/imgui)
