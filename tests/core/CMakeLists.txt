foreach(name IN ITEMS broadcast names overlap tensor view)
  aclop_test_program(${name})
  add_test(NAME ${name} COMMAND ${name}_test)
endforeach()

aclop_test_program(copy)
aclop_test_each_isa(copy)
