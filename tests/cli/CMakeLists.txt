# These tests are shell scripts.
if(NOT UNIX)
  return()
endif()

# Scripts find programs on the PATH, behind launchers that add the emulator if there is one.
set(bin ${CMAKE_CURRENT_BINARY_DIR}/bin/$<CONFIG>)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
function(add_launcher name target)
  configure_file(launcher.in ${name}.in @ONLY) # both steps keep it executable
  file(GENERATE OUTPUT ${bin}/${name} INPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.in)
endfunction()
add_launcher(aclop aclop_command)

function(add_script_test name script)
  add_test(NAME ${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/run.sh
    ${bin} ${CMAKE_CURRENT_BINARY_DIR}/${name} ${script} ${ARGN})
endfunction()

foreach(subject operators check tools usage outputs)
  add_script_test(cli.${subject} ${subject}_test.sh)
endforeach()
add_script_test(cli.files ../io/command_test.sh)
if(ACLOP_PORTABLE)
  set_tests_properties(cli.outputs cli.files PROPERTIES ENVIRONMENT ACLOP_TEST_PORTABLE=1)
endif()

# A page's C blocks make one program, which its console blocks can run.
function(add_page_program page name)
  set(source ${PROJECT_SOURCE_DIR}/${page}.md)
  add_custom_command(OUTPUT ${name}.c DEPENDS ${source} blocks.awk VERBATIM
    COMMAND awk -v language=c -f ${CMAKE_CURRENT_SOURCE_DIR}/blocks.awk ${source} > ${name}.c)
  add_executable(docs_${name} ${name}.c)
  target_link_libraries(docs_${name} PRIVATE aclop::aclop ${ARGN})
  add_launcher(${name} docs_${name})
endfunction()
add_page_program(docs/api errors)
add_page_program(docs/silent-check monitor)
add_page_program(docs/inputs round_inputs)
add_page_program(docs/unit-testing test_kernel aclop_cmocka)
add_page_program(docs/comparison round_trip)
add_page_program(docs/checking check_round)

foreach(page api files devices silent-check checking unit-testing inputs comparison command)
  add_script_test(docs.${page} page_test.sh ${PROJECT_SOURCE_DIR}/docs/${page}.md)
endforeach()
if(top_level)
  add_launcher(example_harness example_harness)
  add_script_test(docs.porting page_test.sh ${PROJECT_SOURCE_DIR}/docs/porting.md)
  add_script_test(docs.readme page_test.sh ${PROJECT_SOURCE_DIR}/README.md)
  add_launcher(first example_first)
  add_launcher(training example_training)
  add_launcher(kernel example_kernel)
  add_script_test(docs.examples examples_test.sh)
endif()
