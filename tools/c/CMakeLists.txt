# Installs what Cargo has built, with the files for find_package and pkg-config. See docs/c.md.
cmake_minimum_required(VERSION 3.16)

file(STRINGS ../../Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(enfilade VERSION ${version} LANGUAGES NONE)

set(ENFILADE_BUILT "${PROJECT_SOURCE_DIR}/target/release" CACHE PATH "Where Cargo put the libraries")

install(FILES include/enfilade.h DESTINATION include)
if(WIN32)
  install(FILES "${ENFILADE_BUILT}/enfilade.lib" "${ENFILADE_BUILT}/enfilade.dll.lib" DESTINATION lib)
  install(PROGRAMS "${ENFILADE_BUILT}/enfilade.dll" DESTINATION bin)
elseif(APPLE)
  install(FILES "${ENFILADE_BUILT}/libenfilade.a" "${ENFILADE_BUILT}/libenfilade.dylib" DESTINATION lib)
  install(CODE [[execute_process(COMMAND install_name_tool -id @rpath/libenfilade.dylib
    "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/libenfilade.dylib")]])
else()
  file(CREATE_LINK libenfilade.so.0 "${PROJECT_BINARY_DIR}/libenfilade.so" SYMBOLIC)
  install(PROGRAMS "${ENFILADE_BUILT}/libenfilade.so" DESTINATION lib RENAME libenfilade.so.0)
  install(FILES "${ENFILADE_BUILT}/libenfilade.a" "${PROJECT_BINARY_DIR}/libenfilade.so" DESTINATION lib)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(enfilade-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(packaging/enfilade.pc.in enfilade.pc @ONLY)
install(FILES packaging/enfilade-config.cmake "${PROJECT_BINARY_DIR}/enfilade-config-version.cmake"
  DESTINATION lib/cmake/enfilade)
install(FILES "${PROJECT_BINARY_DIR}/enfilade.pc" DESTINATION lib/pkgconfig)
