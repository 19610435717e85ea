# The module that libwick-io opens when it first needs one of these libraries, and the scripts that read USD and Alembic.
# src/io/module.c finds them.
set(module_folder wick-io-${PROJECT_VERSION})
set(stage_reader src/io/mesh/read_stage.py src/io/mesh/alembic_lenses.py)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
foreach(script IN LISTS stage_reader)
  configure_file(${script} ${module_folder} COPYONLY)
endforeach()
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE src/io/module.c PROPERTY COMPILE_DEFINITIONS WK_MODULE_FOLDER="${module_folder}"
  WK_LIBRARIES_FROM_PROGRAMS="${libraries}" WK_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
if(WIN32)
  return()
endif()

find_path(OPENIMAGEIO_HEADERS OpenImageIO/imageio.h REQUIRED)
find_library(OPENIMAGEIO OpenImageIO REQUIRED)
find_library(OPENIMAGEIO_UTIL OpenImageIO_Util REQUIRED)
pkg_check_modules(MODULE REQUIRED IMPORTED_TARGET OpenColorIO OpenEXR)
add_library(wick-images MODULE ${module_sources})
set_target_properties(wick-images PROPERTIES PREFIX "" OUTPUT_NAME images SUFFIX .so CXX_STANDARD 17 CXX_EXTENSIONS OFF
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${module_folder}>)
target_include_directories(wick-images PRIVATE src)
target_include_directories(wick-images SYSTEM PRIVATE ${OPENIMAGEIO_HEADERS})
target_link_libraries(wick-images PRIVATE ${OPENIMAGEIO} ${OPENIMAGEIO_UTIL} PkgConfig::MODULE)
add_dependencies(wick-io wick-images)
add_dependencies(wick-io-shared wick-images)
