# Finds C11 threads, and sets thread_library to the flag that links them, if one is needed: before
# glibc 2.34 they are in libpthread. Some C libraries lack <threads.h> without saying so.
include(CheckCSourceCompiles)
include(CMakePushCheckState)

set(program "
  #include <threads.h>
  static int work(void *unused) { return unused != 0; }
  int main(void) { thrd_t thread; return thrd_create(&thread, work, 0); }")
set(thread_library "")
cmake_push_check_state(RESET)
check_c_source_compiles("${program}" ACLOP_THREADS_IN_LIBC)
if(NOT ACLOP_THREADS_IN_LIBC)
  set(CMAKE_REQUIRED_LIBRARIES -lpthread)
  check_c_source_compiles("${program}" ACLOP_THREADS_IN_LIBPTHREAD)
endif()
cmake_pop_check_state()

if(ACLOP_THREADS_IN_LIBPTHREAD)
  set(thread_library -lpthread)
  target_link_libraries(aclop PRIVATE ${thread_library})
endif()
if(ACLOP_THREADS_IN_LIBC OR ACLOP_THREADS_IN_LIBPTHREAD)
  set(ACLOP_HAVE_THREADS ON)
  target_compile_definitions(aclop PRIVATE ACLOP_HAVE_THREADS)
else()
  set(ACLOP_HAVE_THREADS OFF)
  message(STATUS "aclop: the C library has no <threads.h>, so every call will run on one thread")
endif()
