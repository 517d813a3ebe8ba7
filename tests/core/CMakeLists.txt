foreach(name IN ITEMS broadcast element names overlap tensor view)
  aclop_test_program(${name})
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()
target_compile_definitions(element_test PRIVATE READABLE_FILE="${CMAKE_CURRENT_LIST_FILE}")

aclop_test_program(copy)
aclop_test_each_isa(copy)
