# Someone else's project. It uses an installed Wick, or fetches the one at WICK_URL.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES C)

if(WICK_URL)
  include(FetchContent)
  FetchContent_Declare(wick GIT_REPOSITORY ${WICK_URL} GIT_TAG ${WICK_COMMIT})
  FetchContent_MakeAvailable(wick)
else()
  find_package(wick 0.1 REQUIRED)
endif()

add_executable(play ../../../examples/play.c)
target_link_libraries(play PRIVATE wick::wick)
