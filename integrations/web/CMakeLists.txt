# wick.wasm needs no script of Emscripten's, only wick.js. `site` is those two with the page.
set(site ${PROJECT_BINARY_DIR}/site)

# Only what runs in each frame of a game is built for speed.
target_compile_options(wick-objects PRIVATE -Os)
file(GLOB drawing ${PROJECT_SOURCE_DIR}/src/render/batches/*.c ${PROJECT_SOURCE_DIR}/src/render/raster/puffs.c)
set_source_files_properties(${drawing} TARGET_DIRECTORY wick-objects PROPERTIES COMPILE_OPTIONS -O2)
target_compile_options(loops-baseline PRIVATE -O2)
list(FILTER loop_sources INCLUDE REGEX "/src/(light|render)/")
list(FILTER loop_sources EXCLUDE REGEX "/(sheet|batches)/")
set_source_files_properties(${loop_sources} TARGET_DIRECTORY loops-baseline PROPERTIES COMPILE_OPTIONS -Os)

add_executable(wick-web bindings.c)
target_link_libraries(wick-web PRIVATE wick)
target_link_options(wick-web PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB -sMALLOC=dlmalloc
  -sEXPORTED_FUNCTIONS=_malloc,_free -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)
set_target_properties(wick-web PROPERTIES OUTPUT_NAME wick SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${site})

file(GLOB files CONFIGURE_DEPENDS *.js *.html *.css)
add_custom_target(site ALL DEPENDS wick-web VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${files} ${site}
  COMMAND tsc --allowJs --target es2020 --typeRoots ${site} --declaration --emitDeclarationOnly --outDir ${site} ${CMAKE_CURRENT_SOURCE_DIR}/wick.js)
