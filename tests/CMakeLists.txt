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
add_library(aclop_skip_missing_isa OBJECT platform/skip_missing_isa.c)

# For tests that set the library's thresholds, which a shared library hides.
add_library(aclop_internals INTERFACE)
if(NOT BUILD_SHARED_LIBS)
  target_include_directories(aclop_internals INTERFACE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(aclop_internals INTERFACE CAN_SET_THRESHOLDS)
endif()

add_compile_definitions(DATA="${CMAKE_CURRENT_SOURCE_DIR}/io/data/")

# Builds NAME_test.c, from the calling folder, with any further sources.
function(aclop_test_program name)
  add_executable(${name}_test ${name}_test.c ${ARGN})
  target_link_libraries(${name}_test PRIVATE aclop_oracle aclop_cmocka)
endfunction()

# Each test runs in a folder of its own, so that those that write files can run in parallel.
function(aclop_add_test name)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}.files)
endfunction()

function(aclop_test_each_isa name)
  target_link_libraries(${name}_test PRIVATE aclop_skip_missing_isa)
  foreach(isa IN LISTS instruction_sets)
    aclop_add_test(${name}.${isa} ${name}_test)
    set_tests_properties(${name}.${isa} PROPERTIES ENVIRONMENT ACLOP_ISA=${isa} SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

# Builds and registers tests: those after ONCE as they are, and those after EACH_ISA for each.
function(aclop_tests)
  cmake_parse_arguments(tests "" "" "ONCE;EACH_ISA" ${ARGN})
  foreach(name IN LISTS tests_ONCE)
    aclop_test_program(${name})
    aclop_add_test(${name} ${name}_test)
  endforeach()
  foreach(name IN LISTS tests_EACH_ISA)
    aclop_test_program(${name})
    aclop_test_each_isa(${name})
  endforeach()
endfunction()

foreach(folder IN ITEMS platform tensor iterate ops io generate compare check zoo cli
    faults exhaustive fuzz bench)
  add_subdirectory(${folder})
endforeach()
