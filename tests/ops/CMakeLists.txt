add_library(aclop_operator_suite STATIC
  operator_suite.c suite_devices.c suite_examples.c suite_properties.c suite_rules.c)
target_link_libraries(aclop_operator_suite PUBLIC aclop_oracle aclop_cmocka aclop_internals)
target_compile_definitions(aclop_operator_suite PRIVATE
  GOLDEN_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/golden")

foreach(operator IN ITEMS add_relu addcmul gather monitor round silent_check)
  aclop_test_program(${operator})
  target_link_libraries(${operator}_test PRIVATE aclop_operator_suite)
  aclop_test_each_isa(${operator})
endforeach()

aclop_tests(ONCE table)

if(UNIX AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_test(NAME misuse
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/misuse.sh ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR})
endif()

# Sanitizers make frames several times as large.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  aclop_tests(EACH_ISA stack)
  target_link_libraries(stack_test PRIVATE pthread)
endif()
