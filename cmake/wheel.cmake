# What the Python package holds beside its sources. A wheel has no links, so each library goes under the name that is loaded.
foreach(library IN ITEMS wick-shared wick-io-shared)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
    install(TARGETS ${library} LIBRARY DESTINATION wick NAMELINK_SKIP)
  endif()
endforeach()
if(WICK_IO)
  install(TARGETS wick-images DESTINATION wick/${module_folder})
  install(FILES ${stage_reader} DESTINATION wick/${module_folder})
endif()

# The program stays in the package, beside the module that it opens. Without it there is no launcher, which would hide
# the system's `wick`.
if(WICK_COMMAND)
  install(TARGETS wick-command RUNTIME DESTINATION wick)
  install(PROGRAMS python/launcher DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME wick)
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
file(GLOB public_headers CONFIGURE_DEPENDS include/wick/*.h)
add_custom_command(OUTPUT _ffi.py DEPENDS python/build_ffi.py ${public_headers} VERBATIM
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/python/build_ffi.py ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include _ffi.py)
add_custom_target(wick-ffi ALL DEPENDS _ffi.py)
install(FILES ${PROJECT_BINARY_DIR}/_ffi.py DESTINATION wick)
