# What `cmake --install` and CPack deliver. Every path is relative, so a prefix can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/aclop)
install(TARGETS aclop EXPORT aclop)
install(DIRECTORY include/aclop TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT aclop NAMESPACE aclop:: FILE aclop-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(aclop-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/aclop-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${to_prefix}")
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
if(NOT BUILD_SHARED_LIBS)
  set(pc_libs -lm) # so that plain `pkg-config --libs` is enough for the static library
endif()
configure_file(src/cmake/aclop.pc.in aclop.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/aclop.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
