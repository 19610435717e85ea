# Pictures are decoded by a module that libwick-io opens when it meets the first. src/io/image/reading.c finds it.
find_path(OPENIMAGEIO_HEADERS OpenImageIO/imageio.h REQUIRED)
find_library(OPENIMAGEIO OpenImageIO REQUIRED)
find_library(OPENIMAGEIO_UTIL OpenImageIO_Util REQUIRED)

set(module_folder wick-io-${PROJECT_VERSION})
add_library(wick-images MODULE src/io/image/openimageio.cpp)
set_target_properties(wick-images PROPERTIES PREFIX "" OUTPUT_NAME images SUFFIX .so CXX_STANDARD 17 CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${module_folder}>)
target_include_directories(wick-images PRIVATE src)
target_include_directories(wick-images SYSTEM PRIVATE ${OPENIMAGEIO_HEADERS})
target_link_libraries(wick-images PRIVATE ${OPENIMAGEIO} ${OPENIMAGEIO_UTIL})
add_dependencies(wick-io wick-images)
add_dependencies(wick-io-shared wick-images)

file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE src/io/image/reading.c PROPERTY COMPILE_DEFINITIONS WK_MODULE="${module_folder}/images.so"
  WK_LIBRARIES_FROM_PROGRAMS="${libraries}" WK_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
