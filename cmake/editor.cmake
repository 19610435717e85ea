# The editor, as part of the command. Dear ImGui leaves its backends for each program to compile.
pkg_check_modules(EDITOR REQUIRED IMPORTED_TARGET sdl2 imgui stb)
find_path(IMGUI_BACKENDS imgui_impl_sdlrenderer.cpp REQUIRED HINTS ${EDITOR_INCLUDE_DIRS} PATH_SUFFIXES backends
  PATHS /usr/share/doc/libimgui-dev/examples)
find_file(EDITOR_FONT DejaVuSans.ttf REQUIRED PATHS /usr/share/fonts /Library/Fonts PATH_SUFFIXES truetype/dejavu dejavu TTF)

file(GLOB pictures CONFIGURE_DEPENDS docs/gallery/*.jpg)
list(FILTER pictures EXCLUDE REGEX /size-)
add_custom_command(OUTPUT resources.c DEPENDS ${EDITOR_FONT} ${pictures} cmake/embed_resources.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=resources.c "-DFILES=${EDITOR_FONT};${pictures}" -P ${PROJECT_SOURCE_DIR}/cmake/embed_resources.cmake)
find_path(IMGUI_BACKEND_HEADERS imgui_impl_sdl.h REQUIRED HINTS ${EDITOR_INCLUDE_DIRS} PATH_SUFFIXES backends)
set(borrowed ${IMGUI_BACKENDS}/imgui_impl_sdl.cpp ${IMGUI_BACKENDS}/imgui_impl_sdlrenderer.cpp ${PROJECT_BINARY_DIR}/resources.c)
set_source_files_properties(${borrowed} PROPERTIES COMPILE_OPTIONS -w)

file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS editor/*.c)
file(GLOB_RECURSE panel_sources CONFIGURE_DEPENDS editor/*.cpp)
target_sources(wick-commands PRIVATE ${model_sources} ${panel_sources} ${borrowed})
set_source_files_properties(${panel_sources} PROPERTIES COMPILE_OPTIONS -O1)
target_include_directories(wick-commands PUBLIC editor)
target_include_directories(wick-commands SYSTEM PRIVATE ${IMGUI_BACKEND_HEADERS})
target_link_libraries(wick-commands PUBLIC PkgConfig::EDITOR)
set_target_properties(wick-commands PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
