# The libraries inside the Python package. A wheel holds no links, so each goes under the one name that is loaded.
foreach(library IN ITEMS wick-shared wick-io-shared)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
    install(TARGETS ${library} LIBRARY DESTINATION wick NAMELINK_SKIP)
  endif()
endforeach()
