# The libraries that the engine needs, as the one target retrace_dependencies. Zydis, and the command's Nettle, are
# loaded with dlopen when first needed.
find_package(Threads REQUIRED)
add_library(retrace_dependencies INTERFACE)
set(retrace_definitions FMT_HEADER_ONLY XBYAK_NO_EXCEPTION)
target_compile_definitions(retrace_dependencies INTERFACE ${retrace_definitions})

# Each shared library adds to every start, so archives are preferred.
function(retrace_link_libraries target scope)
  foreach(name IN LISTS ARGN)
    if(RETRACE_FAST_START)
      find_library(${name}_LIBRARY NAMES lib${name}.a lib${name}_a.a ${name} REQUIRED)
    else()
      find_library(${name}_LIBRARY ${name} REQUIRED)
    endif()
    target_link_libraries(${target} ${scope} ${${name}_LIBRARY})
  endforeach()
endfunction()

set(retrace_engine_libraries icui18n icuuc icudata double-conversion xxhash absl_time absl_time_zone absl_int128)
retrace_link_libraries(retrace_dependencies INTERFACE ${retrace_engine_libraries})

# GMP is under the LGPL, so it stays a shared library that users can replace.
find_library(gmp_LIBRARY gmp REQUIRED)
target_link_libraries(retrace_dependencies INTERFACE ${gmp_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
