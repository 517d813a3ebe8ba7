foreach(example first training kernel harness)
  add_executable(example_${example} ${example}.c)
  target_link_libraries(example_${example} PRIVATE aclop::aclop)
endforeach()
