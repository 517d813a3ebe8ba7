# A user's project. The run script copies it out of the checkout.
cmake_minimum_required(VERSION 3.21)
project(user C CXX)

if(ACLOP_URL)
  include(FetchContent)
  FetchContent_Declare(aclop GIT_REPOSITORY ${ACLOP_URL} GIT_TAG main)
  FetchContent_MakeAvailable(aclop)
else()
  find_package(aclop 0.1 REQUIRED)
endif()

configure_file(user.c user.cpp COPYONLY)
add_executable(user_c user.c)
add_executable(user_cpp ${PROJECT_BINARY_DIR}/user.cpp)
foreach(program user_c user_cpp)
  target_link_libraries(${program} PRIVATE aclop::aclop)
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
endforeach()
