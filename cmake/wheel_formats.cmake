# pip builds the file formats and the command if their libraries are there, which a trial configuration finds out.
execute_process(COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${PROJECT_BINARY_DIR}/trial -G ${CMAKE_GENERATOR}
  -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}"
  RESULT_VARIABLE status ERROR_VARIABLE reason OUTPUT_QUIET)
if(status EQUAL 0)
  set(WICK_IO ON CACHE BOOL "" FORCE)
else()
  message(WARNING "Building without the file formats, the tools and the command:\n${reason}")
  set(WICK_IO OFF CACHE BOOL "" FORCE)
endif()
