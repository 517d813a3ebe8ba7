# The linker's --wrap reaches the library's calls only if the library is static.
set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:--wrap=aclop_unused_symbol)
check_c_source_compiles("int main(void) { return 0; }" ACLOP_HAVE_WRAP)
unset(CMAKE_REQUIRED_LINK_OPTIONS)
if(BUILD_SHARED_LIBS OR NOT ACLOP_HAVE_WRAP)
  message(STATUS "Skipping the fault tests, which need a static library and the linker's --wrap")
  return()
endif()

add_library(aclop_wrappers OBJECT wrappers.c)
target_link_libraries(aclop_wrappers PRIVATE aclop_oracle aclop_cmocka)
target_link_options(aclop_wrappers INTERFACE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

set(names allocation files_allocation check_allocation kernel_allocation heap)
if(ACLOP_HAVE_THREADS)
  list(APPEND names thread)
  target_compile_definitions(aclop_wrappers PRIVATE ACLOP_HAVE_THREADS)
  target_link_options(aclop_wrappers INTERFACE LINKER:--wrap=thrd_create,--wrap=thrd_join)
endif()

foreach(name IN LISTS names)
  aclop_test_program(${name})
  target_link_libraries(${name}_test PRIVATE aclop_wrappers)
  add_test(NAME faults.${name} COMMAND ${name}_test)
endforeach()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/files)
set_tests_properties(faults.files_allocation PROPERTIES
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/files)

aclop_tests(EACH_ISA methods)
target_link_libraries(methods_test PRIVATE aclop_internals)
target_link_options(methods_test PRIVATE LINKER:--wrap=aclop_run_tasks,--wrap=aclop_end_streaming)
if(ACLOP_HAVE_THREADS)
  target_compile_definitions(methods_test PRIVATE ACLOP_HAVE_THREADS)
  target_link_libraries(thread_test PRIVATE aclop_internals)
endif()
