cmake_minimum_required(VERSION 3.25)
project(retrace VERSION 0.1.0 DESCRIPTION "A JavaScript engine that keeps its machine code between runs" LANGUAGES CXX ASM)

include(CMakeDependentOption)
string(REGEX MATCH "^(x86_64|AMD64)$" has_back_end "${CMAKE_SYSTEM_PROCESSOR}")
cmake_dependent_option(RETRACE_JIT "Build the JIT compiler" ON has_back_end OFF)
option(RETRACE_FAST_START "Link the command for the shortest start-up, not the shortest link" ${PROJECT_IS_TOP_LEVEL})
option(RETRACE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(RETRACE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(RETRACE_TESTS "Build the unit tests" ON)
option(RETRACE_INSTALL "Build the library for other programs, and add the rules to install and package it all" ON)
set(RETRACE_QUICKJS "" CACHE PATH "Where QuickJS is installed, to build the benchmark of embedding")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

# From the bottom up: a layer may include only those before it. scripts/check-layers reads the order from here.
retrace_layer(base)
retrace_layer(regexp)
retrace_layer(syntax)
retrace_layer(bytecode)
retrace_layer(gc)
retrace_layer(runtime)
retrace_layer(interpreter)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Each handler must keep a dispatch jump of its own, for the branch predictor, and nothing may be hoisted across them.
  set_source_files_properties(src/interpreter/interpreter.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-gcse;-fno-crossjumping;-fno-tree-pre;-fno-tree-tail-merge;-fno-code-hoisting;-fno-tree-vectorize")
  if(RETRACE_SANITIZE)
    # With a red zone around each local of each handler, the dispatch loop's frame takes 60 KB.
    set_property(SOURCE src/interpreter/interpreter.cpp APPEND PROPERTY COMPILE_OPTIONS
      --param=asan-stack=0 -fno-sanitize-address-use-after-scope)
  endif()
endif()
retrace_layer(builtins)
if(RETRACE_JIT)
  retrace_layer(jit)
endif()
retrace_layer(cache)
retrace_layer(api DEFINITIONS $<$<BOOL:${RETRACE_JIT}>:RETRACE_JIT>)
target_include_directories(retrace_api PUBLIC include)
include(cmake/embedding.cmake)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()  # As a part of another project, this is the library alone.
endif()

retrace_layer(precompiler COMMAND retrace_precompiler)
retrace_layer(host)
retrace_link_libraries(retrace_host PUBLIC uv z zstd brotlienc brotlidec brotlicommon)
set_source_files_properties(src/host/bindings/process.cpp PROPERTIES COMPILE_DEFINITIONS
  RETRACE_VERSION="${PROJECT_VERSION}")
include(cmake/library.cmake)
retrace_layer(cli COMMAND retrace DEFINITIONS RETRACE_VERSION="${PROJECT_VERSION}")

if(RETRACE_TESTS)
  include(cmake/tests.cmake)
endif()
if(RETRACE_INSTALL)
  include(cmake/install.cmake)
endif()
if(RETRACE_QUICKJS)
  add_subdirectory(bench/embedding)
endif()
