# retrace::retrace, the archive that other programs link: the layers so far, compiled again as position-independent
# code so that it fits a shared object too. The command keeps its own copy, which is faster for not being so.
add_library(retrace_library STATIC)
add_library(retrace::retrace ALIAS retrace_library)
foreach(folder IN LISTS retrace_layers)
  get_target_property(sources retrace_${folder} SOURCES)
  target_sources(retrace_library PRIVATE ${sources})
endforeach()
add_dependencies(retrace_library retrace_built_ins_image)
set_target_properties(retrace_library PROPERTIES
  OUTPUT_NAME retrace EXPORT_NAME retrace CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(PROJECT_IS_TOP_LEVEL AND NOT RETRACE_INSTALL)
  set_target_properties(retrace_library PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# A warning from some other compiler must not stop another project's build.
target_compile_options(retrace_library PRIVATE -fPIC -Wno-error)
target_compile_definitions(retrace_library PRIVATE ${retrace_definitions} $<$<BOOL:${RETRACE_JIT}>:RETRACE_JIT>)
target_compile_features(retrace_library PUBLIC cxx_std_20)
target_include_directories(retrace_library PRIVATE src PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# By name, so that the linker takes the shared libraries: Debian's archives do not fit a shared object.
set(retrace_library_needs ${retrace_engine_libraries} gmp pthread ${CMAKE_DL_LIBS})
target_link_libraries(retrace_library PRIVATE ${retrace_library_needs})
target_link_options(retrace_library INTERFACE LINKER:--build-id)
