# Compiles src/host/lib to one image of bytecode, and puts that into the host.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/host/lib/*.js)
set(library_image ${PROJECT_BINARY_DIR}/library.image)
add_custom_command(
  OUTPUT ${library_image}
  COMMAND retrace_precompiler ${library_image} ${PROJECT_SOURCE_DIR}/src/host/lib/ ${library_sources}
  DEPENDS retrace_precompiler ${library_sources}
  COMMENT "Compiling the library"
  VERBATIM)
target_sources(retrace_host PRIVATE ${library_image})
set_source_files_properties(src/host/library_image.S PROPERTIES OBJECT_DEPENDS ${library_image})
