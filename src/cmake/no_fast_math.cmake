# Keeps a parent project's fast math off aclop's link lines. There it adds crtfastmath.o, which
# turns on flush-to-zero in every process that loads the library. No later flag undoes -Ofast, so
# the flags are taken out, in this folder's copy of the variables only.
set(fast_math "-(Ofast|ffast-math|funsafe-math-optimizations)")

foreach(flags CMAKE_C_FLAGS CMAKE_SHARED_LINKER_FLAGS CMAKE_EXE_LINKER_FLAGS)
  set(configs ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  list(TRANSFORM configs PREPEND ${flags}_)
  list(TRANSFORM configs TOUPPER)
  foreach(variable ${flags} ${configs})
    string(REPLACE -Ofast -O3 ${variable} "${${variable}}")
    string(REGEX REPLACE ${fast_math} "" ${variable} "${${variable}}")
  endforeach()
endforeach()

get_directory_property(options LINK_OPTIONS)
string(REGEX REPLACE ${fast_math} "" options "${options}")
set_directory_properties(PROPERTIES LINK_OPTIONS "${options}")
