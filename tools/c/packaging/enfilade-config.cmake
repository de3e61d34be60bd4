# Defines the targets enfilade::shared and enfilade::static.
if(TARGET enfilade::shared)
  return()
endif()

get_filename_component(_enfilade "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(enfilade::shared SHARED IMPORTED)
add_library(enfilade::static STATIC IMPORTED)
set_target_properties(enfilade::shared enfilade::static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_enfilade}/include")

if(WIN32)
  set_target_properties(enfilade::shared PROPERTIES
    IMPORTED_LOCATION "${_enfilade}/bin/enfilade.dll"
    IMPORTED_IMPLIB "${_enfilade}/lib/enfilade.dll.lib")
  set_target_properties(enfilade::static PROPERTIES
    IMPORTED_LOCATION "${_enfilade}/lib/enfilade.lib"
    INTERFACE_LINK_LIBRARIES "ntdll;userenv;ws2_32;dbghelp")
else()
  set_target_properties(enfilade::shared PROPERTIES
    IMPORTED_LOCATION "${_enfilade}/lib/libenfilade${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set_target_properties(enfilade::static PROPERTIES
    IMPORTED_LOCATION "${_enfilade}/lib/libenfilade.a"
    INTERFACE_LINK_LIBRARIES "pthread;m;${CMAKE_DL_LIBS}")
endif()
unset(_enfilade)
