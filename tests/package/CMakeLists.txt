# A user's project. The run script copies it out of the checkout.
cmake_minimum_required(VERSION 3.16)
project(user C CXX)

if(ACLOP_URL)
  add_compile_options(-O0) # for a quick build; the link lines still get CMAKE_C_FLAGS
  include(FetchContent)
  FetchContent_Declare(aclop GIT_REPOSITORY ${ACLOP_URL} GIT_TAG main)
  set(shared_before "${BUILD_SHARED_LIBS}")
  FetchContent_MakeAvailable(aclop)
  if(NOT "${BUILD_SHARED_LIBS}" STREQUAL shared_before)
    message(FATAL_ERROR "aclop set BUILD_SHARED_LIBS")
  endif()
else()
  # A project written for an earlier version still finds it, but not one that needs a later.
  find_package(aclop 0.99 QUIET)
  if(aclop_FOUND)
    message(FATAL_ERROR "aclop ${aclop_VERSION} passed for 0.99")
  endif()
  find_package(aclop 0.1 REQUIRED)
endif()

configure_file(user.c user.cpp COPYONLY)
add_executable(user_c user.c)
add_executable(user_cpp ${PROJECT_BINARY_DIR}/user.cpp)
foreach(program user_c user_cpp)
  target_link_libraries(${program} PRIVATE aclop::aclop)
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
endforeach()
