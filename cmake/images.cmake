# retrace_image(LAYER NAME FOLDER FILES...) compiles JavaScript to one image of bytecode, which the layer's
# NAME_image.S takes in.
function(retrace_image layer name folder)
  set(image ${PROJECT_BINARY_DIR}/${name}.image)
  add_custom_command(
    OUTPUT ${image}
    COMMAND retrace_precompiler ${name} ${image} ${folder}/ ${ARGN}
    DEPENDS retrace_precompiler ${ARGN}
    COMMENT "Compiling ${name}.image"
    VERBATIM)
  add_custom_target(retrace_${name}_image DEPENDS ${image})
  add_dependencies(retrace_${layer} retrace_${name}_image)
  set_source_files_properties(src/${layer}/${name}_image.S PROPERTIES
    OBJECT_DEPENDS ${image} COMPILE_OPTIONS -Wa,-I${PROJECT_BINARY_DIR})
endfunction()

# Adds a file of src/builtins/js to built_in_sources, as the module of that name.
function(retrace_built_in_module name file is_typed)
  set(module ${PROJECT_BINARY_DIR}/built_ins/${name}.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/builtins/js/${file})
  file(READ src/builtins/js/${file} text)
  string(REPLACE "$isTyped" ${is_typed} text "${text}")
  file(CONFIGURE OUTPUT ${module} CONTENT "@text@" @ONLY)
  set(built_in_sources ${built_in_sources} ${module} PARENT_SCOPE)
endfunction()
