# The libraries of scripts/setup, as the one target retrace_dependencies. Zydis is loaded with dlopen when first needed.
find_package(Threads REQUIRED)
add_library(retrace_dependencies INTERFACE)
target_compile_definitions(retrace_dependencies INTERFACE FMT_HEADER_ONLY XBYAK_NO_EXCEPTION)

# Each shared library adds to every start, so archives are preferred.
foreach(name icui18n icuuc icudata double-conversion xxhash uv nettle z zstd brotlienc brotlidec brotlicommon)
  if(RETRACE_FAST_START)
    find_library(${name}_LIBRARY NAMES lib${name}.a lib${name}_a.a ${name} REQUIRED)
  else()
    find_library(${name}_LIBRARY ${name} REQUIRED)
  endif()
  target_link_libraries(retrace_dependencies INTERFACE ${${name}_LIBRARY})
endforeach()

# GMP is under the LGPL, so it stays a shared library that users can replace.
find_library(gmp_LIBRARY gmp REQUIRED)
target_link_libraries(retrace_dependencies INTERFACE ${gmp_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
