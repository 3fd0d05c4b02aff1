# A project of its own. It uses an installed Retrace, or with -DRETRACE_GIT=URL builds one from that repository.
cmake_minimum_required(VERSION 3.25)
project(retrace_examples LANGUAGES CXX)

if(RETRACE_GIT)
  include(FetchContent)
  FetchContent_Declare(retrace GIT_REPOSITORY ${RETRACE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(retrace)
else()
  find_package(retrace 0.1 REQUIRED)
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE retrace::retrace)

add_executable(rules rules.cpp)
target_link_libraries(rules PRIVATE retrace::retrace)

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE retrace::retrace)
target_link_options(plugin PRIVATE LINKER:--gc-sections)
set_target_properties(plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_executable(plugin_host plugin_host.cpp)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
