add_library(aclop_operator_suite STATIC
  operator_suite.c suite_examples.c suite_properties.c suite_rules.c)
target_link_libraries(aclop_operator_suite PUBLIC aclop_oracle aclop_cmocka)
target_compile_definitions(aclop_operator_suite PRIVATE
  GOLDEN_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/golden")

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(test_file IN LISTS test_files)
  string(REGEX REPLACE "_test.c$" "" operator ${test_file})
  aclop_test_program(${operator})
  target_link_libraries(${operator}_test PRIVATE aclop_operator_suite)
  aclop_test_each_isa(${operator})
endforeach()
