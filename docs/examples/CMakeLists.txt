foreach(example first training kernel)
  add_executable(example_${example} ${example}.c)
  target_link_libraries(example_${example} PRIVATE aclop::aclop)
endforeach()
