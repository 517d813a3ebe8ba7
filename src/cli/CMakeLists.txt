# The command sees only the public headers. Its target cannot share the library's name.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(aclop_command ${sources})
target_link_libraries(aclop_command PRIVATE aclop::aclop)

file(RELATIVE_PATH to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(aclop_command PROPERTIES
  OUTPUT_NAME aclop
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(BUILD_SHARED_LIBS)
  set_target_properties(aclop_command PROPERTIES
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libdir}")
endif()
