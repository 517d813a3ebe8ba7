find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_library(aclop_cmocka INTERFACE)
target_include_directories(aclop_cmocka SYSTEM INTERFACE ${CMOCKA_INCLUDE_DIR})
target_link_libraries(aclop_cmocka INTERFACE ${CMOCKA_LIBRARY})

if(ACLOP_HAVE_THREADS AND CMAKE_C_FLAGS MATCHES "-fsanitize=thread")
  add_library(aclop_thread_shim OBJECT platform/thread_shim.c)
  link_libraries(aclop_thread_shim)
endif()

file(GLOB oracle_sources CONFIGURE_DEPENDS support/*.c)
add_library(aclop_oracle STATIC ${oracle_sources})
target_include_directories(aclop_oracle PUBLIC .)
target_link_libraries(aclop_oracle PUBLIC aclop $<$<BOOL:${UNIX}>:m>)

# A process chooses its instruction set once, so a test runs once for each that the build has.
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT ACLOP_PORTABLE)
  list(APPEND instruction_sets avx2 avx512)
endif()

# Builds NAME_test.c, from the calling folder, with any further sources.
function(aclop_test_program name)
  add_executable(${name}_test ${name}_test.c ${ARGN})
  target_link_libraries(${name}_test PRIVATE aclop_oracle aclop_cmocka)
endfunction()

function(aclop_test_each_isa name)
  foreach(isa IN LISTS instruction_sets)
    add_test(NAME ${name}.${isa} COMMAND ${name}_test)
    set_tests_properties(${name}.${isa} PROPERTIES ENVIRONMENT ACLOP_ISA=${isa})
  endforeach()
endfunction()

add_subdirectory(ops)
add_subdirectory(core)
add_subdirectory(platform)
add_subdirectory(faults)
add_subdirectory(exhaustive)
add_subdirectory(fuzz)
add_subdirectory(bench)
add_subdirectory(porting)
add_subdirectory(cli)
