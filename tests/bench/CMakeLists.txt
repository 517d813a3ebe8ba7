# Built with the tests so that they cannot rot, but run by hand: see docs/performance.md.
add_executable(aclop_bench bench.c cases.c table.c)
add_executable(aclop_small_call small_call.c)
add_library(aclop_bench_cases MODULE cases.c table.c) # for peers.py
foreach(target aclop_bench aclop_small_call aclop_bench_cases)
  target_link_libraries(${target} PRIVATE aclop $<$<BOOL:${UNIX}>:m>)
endforeach()
