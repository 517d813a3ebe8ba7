cmake_minimum_required(VERSION 3.16...3.25)
file(STRINGS include/aclop/version.h version_line REGEX "^#define ACLOP_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(aclop VERSION ${version} LANGUAGES C
  DESCRIPTION "Five Ascend NPU operators, computed on the host")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(ACLOP_BUILD_TESTS "Build the tests, which need CMocka" ${top_level})
option(ACLOP_INSTALL "Install aclop" ${top_level})
option(ACLOP_PORTABLE "Use strict ISO C11 alone" OFF)
if(top_level)
  option(BUILD_SHARED_LIBS "Build a shared library" OFF)
endif()
if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 10)
    # These warn falsely of `byte |= flag`, and of initialisers with designators.
    add_compile_options(-Wno-conversion -Wno-missing-field-initializers)
  elseif(MINGW)
    add_compile_options(-Wno-float-conversion) # its isnan warns of every double
  endif()
  # These follow a parent project's flags and so override them. The first two keep the bits the
  # same; the others change no result and let the loops vectorise.
  add_compile_options(-ffp-contract=off -fno-fast-math -fno-trapping-math -fno-math-errno)
  add_compile_definitions(ACLOP_CONTRACTION_IS_OFF)
  include(src/cmake/no_fast_math.cmake)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.c)
list(FILTER sources EXCLUDE REGEX "^src/cli/")
add_library(aclop ${sources})
add_library(aclop::aclop ALIAS aclop)
target_include_directories(aclop PRIVATE src PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(aclop PROPERTIES
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL ACLOP_BUILDING_SHARED
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  # GCC vectorises only at -O3, which a parent with no build type, or with -O2, would not give.
  target_compile_options(aclop PRIVATE
    $<$<OR:$<CONFIG:>,$<CONFIG:RelWithDebInfo>,$<CONFIG:None>>:-O3>)
  # Parsers, reports and lists of trials spend no time on elements, so they are built small.
  set(seldom_run ${sources})
  list(FILTER seldom_run INCLUDE REGEX "^src/io/|/report[^/]*$|/(print|traits|trials)\\.c$")
  list(FILTER seldom_run EXCLUDE REGEX "/(checksum|stream)\\.c$")
  set_source_files_properties(${seldom_run} PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Unrolled in full, the kernels for CPUs without AVX2 would be a tenth of the library.
  set_property(SOURCE src/ops/addcmul.c src/ops/add_relu.c src/ops/round.c APPEND PROPERTY
    COMPILE_OPTIONS --param=max-completely-peel-times=8)
endif()
# A frame that is larger than a guard page must not step over it. Windows always probes.
include(CheckCCompilerFlag)
check_c_compiler_flag(-fstack-clash-protection ACLOP_HAVE_STACK_PROBES)
if(ACLOP_HAVE_STACK_PROBES AND NOT WIN32)
  target_compile_options(aclop PRIVATE -fstack-clash-protection)
endif()
if(UNIX)
  target_link_libraries(aclop PRIVATE m)
endif()
if(ACLOP_PORTABLE)
  target_compile_definitions(aclop PRIVATE ACLOP_PORTABLE)
endif()

include(src/cmake/threads.cmake)

add_subdirectory(src/cli)
if(ACLOP_INSTALL)
  include(src/cmake/install.cmake)
endif()

if(top_level)
  add_subdirectory(docs/examples)
endif()

if(ACLOP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
